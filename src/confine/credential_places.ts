// Where tools keep credentials. Each place is written as `placeOf` reads it.

function places(text: string): string[] {
  return text.trim().split(/\s*[,\n]\s*/);
}

/** What holds nothing but keys, logins and private data. */
export function credentialPlaces(): string[] {
  return places(`
    ~/.ssh, ~/.gnupg, $GNUPGHOME, ~/.password-store, $PASSWORD_STORE_DIR, ~/.pki, ~/.age, ~/.minisign, ~/.sigstore
    config/sops, app/sops, $SOPS_AGE_KEY_FILE, config/age, data/keyrings, data/kwalletd, data/python_keyring
    ~/.gnome2/keyrings, config/op, ~/.op, config/1Password, config/Bitwarden, config/Bitwarden CLI, app/Bitwarden CLI
    app/1Password, config/keepassxc, data/gopass, ~/.vault-token, ~/.doppler, ~/.infisical, ~/.authinfo, ~/.authinfo.gpg

    ~/.aws, $AWS_SHARED_CREDENTIALS_FILE, $AWS_WEB_IDENTITY_TOKEN_FILE, ~/.awsvault, ~/.s3cfg, ~/.boto, ~/.passwd-s3fs
    config/gcloud, $CLOUDSDK_CONFIG, $GOOGLE_APPLICATION_CREDENTIALS, ~/.gsutil, config/configstore/firebase-tools.json
    ~/.azure, $AZURE_CONFIG_DIR, $AZURE_FEDERATED_TOKEN_FILE, ~/.azd, ~/.IdentityService, ~/.oci, ~/.aliyun, ~/.bluemix
    config/doctl, app/doctl, config/hcloud, config/linode-cli, config/scw, config/openstack, config/rclone, ~/.rclone.conf
    ~/.mc/config.json, ~/.fly/config.yml, ~/.railway/config.json, config/netlify, ~/Library/Preferences/netlify
    data/com.vercel.cli, app/com.vercel.cli, ~/.wrangler/config, config/.wrangler/config, ~/Library/Preferences/.wrangler
    ~/.cloudflared, ~/.supabase/access-token, config/stripe, config/ngrok, app/ngrok, ~/.ngrok2, ~/.sentryclirc
    ~/.terraform.d/credentials.tfrc.json, ~/.pulumi/credentials.json, ~/.ansible/galaxy_token, $ANSIBLE_VAULT_PASSWORD_FILE
    ~/.chef, ~/.databrickscfg, ~/.snowflake, ~/.snowsql/config, ~/.dbt/profiles.yml, ~/.sfdx, ~/.expo/state.json, ~/.tsh

    ~/.docker/config.json, $DOCKER_CONFIG/config.json, ~/.dockercfg, config/containers/auth.json, $REGISTRY_AUTH_FILE
    $XDG_RUNTIME_DIR/containers/auth.json, ~/.kube, $KUBECONFIG, ~/.minikube, ~/.talos, config/argocd
    config/helm/registry, config/helm/repositories.yaml, /run/secrets, /var/run/secrets, /etc/rancher/k3s/k3s.yaml

    config/gh/hosts.yml, $GH_CONFIG_DIR/hosts.yml, app/GitHub CLI/hosts.yml, config/hub, config/glab-cli, config/tea
    ~/.git-credentials, config/git/credentials, ~/.gitcookies, ~/.gcm, ~/.subversion/auth, ~/.circleci/cli.yml

    ~/.pgpass, $PGPASSFILE, ~/.pg_service.conf, ~/.my.cnf, ~/.mylogin.cnf, ~/.mongodb, ~/.msmtprc, ~/.fetchmailrc
    cache/huggingface/token, cache/huggingface/stored_tokens, $HF_HOME/token, $HF_HOME/stored_tokens, ~/.huggingface/token
    ~/.kaggle, config/kaggle, ~/.modal.toml, ~/.ollama/id_ed25519, config/io.datasette.llm/keys.json
    ~/.bash_history, ~/.zsh_history, ~/.zsh_sessions, data/fish/fish_history, data/atuin, ~/.python_history
    ~/.node_repl_history, ~/.psql_history, ~/.mysql_history, ~/.rediscli_history

    ~/.mozilla, config/mozilla, ~/.librewolf, ~/.thunderbird, config/google-chrome, config/google-chrome-beta
    config/chromium, config/BraveSoftware, config/microsoft-edge, config/vivaldi, config/opera, ~/snap/firefox
    ~/snap/chromium, ~/.var/app, app/Firefox, app/Mozilla, app/Google/Chrome, app/Chromium, app/BraveSoftware
    app/Microsoft Edge, app/Arc, app/Vivaldi, app/com.operasoftware.Opera, ~/Library/Safari, ~/Library/Cookies
    ~/Library/Containers/com.apple.Safari, $LOCALAPPDATA/Google/Chrome/User Data, $LOCALAPPDATA/Microsoft/Edge/User Data
    config/Slack, app/Slack, config/discord, app/discord, config/Signal, app/Signal
    config/Code/User/globalStorage, app/Code/User/globalStorage, config/Cursor/User/globalStorage, app/Cursor/User/globalStorage
  `);
}

/** The files among those places that hold their secrets as plain text. */
export function tokenFiles(): string[] {
  return places(`
    ~/.ssh/id_rsa, ~/.ssh/id_ecdsa, ~/.ssh/id_ed25519, ~/.git-credentials, config/git/credentials
    config/gh/hosts.yml, $GH_CONFIG_DIR/hosts.yml, config/hub, config/glab-cli/config.yml, ~/.vault-token
    ~/.aws/credentials, $AWS_SHARED_CREDENTIALS_FILE, config/gcloud/application_default_credentials.json
    $GOOGLE_APPLICATION_CREDENTIALS, ~/.terraform.d/credentials.tfrc.json, ~/.docker/config.json, ~/.kube/config
    ~/.pgpass, ~/.my.cnf, ~/.sentryclirc, ~/.fly/config.yml, cache/huggingface/token
  `);
}

/** What holds nothing but logins to package registries. */
export function registryLogins(): string[] {
  return places(`
    ~/.netrc, ~/_netrc, $NETRC, ~/.pypirc, config/pypoetry/auth.toml, app/pypoetry/auth.toml, data/uv/credentials
    ~/.cargo/credentials, ~/.cargo/credentials.toml, $CARGO_HOME/credentials, $CARGO_HOME/credentials.toml
    ~/.gem/credentials, data/gem/credentials, ~/.composer/auth.json, config/composer/auth.json, $COMPOSER_HOME/auth.json
    ~/.m2/settings-security.xml, ~/.ivy2/.credentials, ~/.sbt/.credentials, config/coursier/credentials.properties
    ~/.lein/credentials.clj.gpg, ~/.hex/hex.config, config/dart/pub-credentials.json, config/dart/pub-tokens.json
    app/dart/pub-credentials.json, app/dart/pub-tokens.json, ~/.pub-cache/credentials.json, ~/.conan2/credentials.json
    ~/.jfrog, config/pnpm/auth.ini, ~/.rattler/credentials.json
  `);
}

/** A user's file of settings, which is hidden only if it holds a secret. */
export interface SettingsPlace {
  place: string;
  isForRegistry?: boolean;
  /** The variable that points its tool to a copy without the secrets. */
  variable?: string;
}

export function settingsPlaces(): SettingsPlace[] {
  const forRegistry = (place: string, variable?: string): SettingsPlace => ({
    place,
    variable,
    isForRegistry: true,
  });
  return [
    ...places("~/.npmrc, $NPM_CONFIG_USERCONFIG, $npm_config_userconfig")
      .map((place) => forRegistry(place, "npm_config_userconfig")),
    ...places("~/.pip/pip.conf, app/pip/pip.conf, config/pip/pip.conf, $PIP_CONFIG_FILE")
      .map((place) => forRegistry(place, "PIP_CONFIG_FILE")),
    forRegistry("config/uv/uv.toml", "UV_CONFIG_FILE"),
    forRegistry("~/.bundle/config", "BUNDLE_USER_CONFIG"),
    forRegistry("config/go/env", "GOENV"),
    ...places(`
      ~/.yarnrc, ~/.yarnrc.yml, ~/.bunfig.toml, config/.bunfig.toml, config/pnpm/rc, ~/.condarc, ~/.gemrc
      ~/.m2/settings.xml, ~/.gradle/gradle.properties, $GRADLE_USER_HOME/gradle.properties
      ~/.nuget/NuGet/NuGet.Config, config/NuGet/NuGet.Config, app/NuGet/NuGet.Config
    `).map((place) => forRegistry(place)),
    { place: "~/.gitconfig", variable: "GIT_CONFIG_GLOBAL" },
    // What a shell's start-up files export is withheld from the environment, so it must not be read here.
    ...places(`
      ~/.env, ~/.envrc, ~/.secrets, ~/.profile, ~/.bashrc, ~/.bash_profile, ~/.zshrc, ~/.zshenv, ~/.zprofile
      ~/.Renviron, ~/.terraformrc, ~/.curlrc, ~/.wgetrc, ~/.hgrc, ~/.aider.conf.yml
    `).map((place) => ({ place })),
  ];
}

/** Each agent CLI's login, by its key. */
export function cliLogins(): Record<string, string[]> {
  return {
    claude: places(`
      ~/.claude/.credentials.json, ~/.claude.json, ~/.claude/backups
      $CLAUDE_CONFIG_DIR/.credentials.json, $CLAUDE_CONFIG_DIR/.claude.json, $CLAUDE_CONFIG_DIR/backups
    `),
    codex: places(
      "~/.codex/auth.json, ~/.codex/.credentials.json, $CODEX_HOME/auth.json, $CODEX_HOME/.credentials.json",
    ),
    gemini: places(`
      ~/.gemini/oauth_creds.json, ~/.gemini/gemini-credentials.json, ~/.gemini/mcp-oauth-tokens.json, ~/.gemini/.env
      $GEMINI_CLI_HOME/.gemini/oauth_creds.json, $GEMINI_CLI_HOME/.gemini/.env
    `),
    agy: places("~/.gemini/antigravity-cli/antigravity-oauth-token"),
    opencode: places("data/opencode/auth.json, data/opencode/mcp-auth.json"),
    copilot: places("~/.copilot/config.json, $COPILOT_HOME/config.json, config/github-copilot"),
    cursor: places("config/cursor/auth.json, ~/.cursor/auth.json"),
    cline: places(
      "~/.cline/data/secrets.json, ~/.cline/data/settings/providers.json, $CLINE_DIR/data/secrets.json",
    ),
    grok: places("~/.grok/auth.json, $GROK_HOME/auth.json"),
    kimi: places("~/.kimi-code/credentials, ~/.kimi/credentials, $KIMI_CODE_HOME/credentials"),
    pi: places("~/.pi/agent/auth.json"),
    omp: places("~/.omp/agent/agent.db, ~/.omp/agent/agent.db-wal"),
    qoder: places("~/.qoder/.auth, $QODER_CONFIG_DIR/.auth"),
    vibe: places("~/.vibe/.env, $VIBE_HOME/.env"),
    commandcode: places("~/.commandcode/auth.json"),
    aider: places("~/.aider/oauth-keys.env"),
    others: places(
      "~/.qwen/oauth_creds.json, data/amp/secrets.json, config/goose/secrets.yaml, ~/.factory/auth.json",
    ),
  };
}

/** What an untracked file of a project is, if it may hold a secret: the project's own settings, a registry's, or a key. */
export function projectFileKind(path: string): "settings" | "registry" | "key" | undefined {
  if (/[._-](example|sample|template|dist|defaults?|schema)$/.test(path)) return undefined;
  if (
    /[\\/](\.npmrc|\.yarnrc(\.yml)?|\.?bunfig\.toml|\.pypirc|pip\.conf|auth\.json|\.bundle[\\/]config)$/.test(
      path,
    )
  ) {
    return "registry";
  }
  if (
    /([\\/](\.env[._-][^\\/]+|\.envrc(\.local)?|\.flaskenv|\.dev\.vars[^\\/]*|\.Renviron|\.?secrets(\.(ya?ml|toml|json))?|local\.settings\.json|(local|gradle|keystore|key|sentry)\.properties|\.?mise\.local\.toml|\.mcp\.json|\.sentryclirc|database\.yml)|\.(env|tfvars))$/
      .test(path)
  ) return "settings";
  return /([\\/](id_(rsa|ecdsa|ed25519)|\.netrc|\.git-credentials|\.vault[_-]pass\w*|kubeconfig|(credentials|client_secret[^\\/]*|[^\\/]*(service[_-]?account|firebase-adminsdk)[^\\/]*)\.json|(master|production|privkey|private|[^\\/]*[._-]key)\.(key|pem))|\.(p12|pfx|p8|jks|tfstate(\.backup)?))$/i
      .test(path)
    ? "key"
    : undefined;
}
