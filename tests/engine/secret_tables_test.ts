import assert from "node:assert/strict";
import { projectFileKind } from "../../src/confine/credential_places.ts";
import { flagsForDenials } from "../../src/confine/denials.ts";
import { maskSettings } from "../../src/confine/masks.ts";
import { isSecretVariable } from "../../src/confine/secret_names.ts";

const words = (text) => text.trim().split(/\s+/);

Deno.test("a secret variable is told by its name", () => {
  const secret = words(
    `GITHUB_TOKEN AWS_SECRET_ACCESS_KEY OPENAI_API_KEY PGPASSWORD MYSQL_PWD DB_PASS SENTRY_DSN
    npm_config__authToken SECRET_KEY_BASE AZURE_STORAGE_CONNECTION_STRING OP_SESSION_my CARGO_REGISTRIES_X_TOKEN`,
  );
  const plain = words(
    `PATH PWD OLDPWD SSH_AUTH_SOCK GIT_AUTHOR_NAME GIT_CONFIG_KEY_0 TOKENIZERS_PARALLELISM KEYMAP
    XAUTHORITY GIT_ASKPASS PASSWORD_STORE_DIR STRIPE_PUBLISHABLE_KEY AWS_WEB_IDENTITY_TOKEN_FILE MONKEY`,
  );
  assert.deepEqual([...secret, ...plain].filter((name) => isSecretVariable(name, "quince")), secret);
  assert.ok(!isSecretVariable("MAX_THINKING_TOKENS", "8000"));
});

Deno.test("or by its shape", () => {
  const secret = [
    "redis://:quince@db",
    "https://h/x?access_token=q",
    "Server=a;Password=q",
    `ghp_${"a".repeat(36)}`,
  ];
  const plain = ["postgres://db:5432/app", "ssh://git@example.com/x", "/opt/sk-learn-models-of-the-year/bin"];
  assert.deepEqual([...secret, ...plain].filter((value) => isSecretVariable("X", value)), secret);
});

Deno.test("a mask takes the secret and leaves the rest", () => {
  const masked = [
    "PORT=1\r\nexport API_KEY=§\r\n# OLD_TOKEN=§\n",
    "A_SECRET=\"§\"\nB='x y'\n",
    "DATABASE_URL=postgres://app:§@db/app\n",
    "registry=https://r.example/\n//r.example/:_authToken=§\n//r.example/:_password=§\n",
    "npmScopes:\n  a:\n    npmAuthToken: §\n",
    '{"user": "a", "password": "§", "port": 1}',
    '{"password": "§", "api_key": "§"}',
    "<server><password>§</password></server>",
    "alias x=y; export MY_TOKEN=§",
    "_authToken=${NPM_TOKEN}\nEMPTY_TOKEN=\nNEXT=1\n",
  ];
  for (const text of masked) {
    assert.equal(maskSettings(text.replaceAll("§", "quince")), text.replaceAll("§", "delegate-masked"));
  }
  const key =
    'SIGNING="-----BEGIN PRIVATE KEY-----\nquince\n-----END PRIVATE KEY-----"\nA_TOKEN="two\nquince"\nB=1';
  assert.equal(maskSettings(key), 'SIGNING="delegate-masked"\nA_TOKEN="delegate-masked"\nB=1');
});

Deno.test("a secret is masked however its value is written", () => {
  const cases = [
    ['API_KEYS=["quince", "quince"]', 'API_KEYS=["§", "§"]'],
    ["tokens = [\n  'quince',\n]\nhosts = ['a']", "tokens = [\n  '§',\n]\nhosts = ['a']"],
    ["A_PASSWORD={quince\nB_PASSWORD=[quince]!\nC=[1]", "A_PASSWORD=§\nB_PASSWORD=§\nC=[1]"],
    ['"auth": {"user": "a", "token": "quince"}', '"auth": {"user": "a", "token": "§"}'],
    ["A_TOKEN=qu\\\r\n  ince\r\nB=1", "A_TOKEN=§\r\nB=1"],
    ["db:\n  password: >-\n    quince\n    quince\n  host: h", "db:\n  password: §\n  host: h"],
    ["token = <<EOT\nquince\nEOT\nb = 1", "token = §\nb = 1"],
    ["A_PASS='qu'\\''ince'\nB_PASS=\"qu\"ince", "A_PASS='§'\nB_PASS=§"],
    ['TYPO="open\nA_TOKEN="qu ince"', 'TYPO="open\nA_TOKEN="§"'],
    ["DIR=C:\\x\\\nA_TOKEN = quince", "DIR=C:\\x\\\nA_TOKEN = §"],
  ];
  for (const [text, masked] of cases) {
    assert.equal(maskSettings(text), masked.replaceAll("§", "delegate-masked"));
  }
});

Deno.test("a project's files are told by their names", () => {
  const names = words(".env .env.local prod.env .npmrc config/master.key .env.example env.ts ca.pem");
  assert.deepEqual(
    names.map((name) => projectFileKind(`/p/${name}`) ?? "-"),
    words("settings settings settings registry key - - -"),
  );
});

Deno.test("tools' errors are read as the flags that would allow them", () => {
  const policy = {
    writable: ["/repo"],
    readOnly: ["/repo/.git"],
    hidden: ["/repo/.env"],
    readable: [],
    allowNet: ["ok.test"],
  };
  const cases = [
    ["npm error 403 403 Forbidden - GET https://registry.test/tiny", "--allow-net registry.test"],
    ["npm error 403 403 Forbidden - GET https://ok.test/tiny"],
    ["curl: (6) Could not resolve host: a.test", "--allow-net a.test"],
    ["Retrying after connection broken by 'NewConnectionError('x')': /simple/uv/"],
    ["cat: .env: Permission denied", "--allow-read /repo/.env"],
    ["fatal: Unable to create '/repo/.git/index.lock': Read-only file system"],
    ['are currently linked from the store at "/var/v10".', "--allow-write /var"],
    ["see https://docs.test/ for more"],
  ];
  for (const [line, ...flags] of cases) assert.deepEqual(flagsForDenials(line, policy, "/repo"), flags, line);
});
