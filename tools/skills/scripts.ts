import { type TaskType, taskTypes } from "../../src/config/task_types.ts";
import { join } from "../../src/system/path.ts";
import { readSections, renderSkill, type SkillFiles } from "./template.ts";

const PRICES = "model-token-prices.json";
const FOLLOW_UPS =
  "\n- [Follow-ups](references/follow-ups.md): before large work that is likely to come back";

/** Each step's script and first arguments. A type that is tied to one CLI has scripts of its own. */
function commandsOf({ name, variable, model, agent }: TaskType, slug: string): Record<string, string> {
  const typed = `${name} ${variable} ${model}`;
  return {
    run: agent ? `run-${slug}.sh` : `run.sh ${typed}`,
    prepare: name === "imagegen" ? "prepare-imagegen.sh" : `prepare.sh ${typed}`,
    dispatch: agent ? `delegate-${slug}-${agent}.sh "<model>"` : `dispatch.sh "<model>" ${name}`,
  };
}

function modelChoice({ variable, agent }: TaskType): string {
  return agent
    ? `If the user names a model, put \`${variable}=<model>\` before \`bash\`. It takes no effort.`
    : `If the user names a model or an effort, put \`${variable}=<model>[@<effort>]\` before \`bash\`.`;
}

function scriptSkill(type: TaskType): SkillFiles {
  const slug = type.name === "xresearch" ? "x-research" : type.name;
  const name = `delegate-${slug}`;
  const notes = {
    ...readSections("scripts-notes/defaults.md"),
    ...readSections(`scripts-notes/${type.name}.md`),
  };
  const values = {
    ...notes,
    ...commandsOf(type, slug),
    name,
    variable: type.variable!,
    modelChoice: modelChoice(type),
    selector: type.name === "review" ? "decision" : "auto",
    blocked: type.access === "read" ? notes.blockedReading : notes.blockedWriting,
    moreLinks: type.resumable ? FOLLOW_UPS : "",
  };
  const folders = [
    "scripts",
    ...type.resumable ? ["scripts-resumable"] : [],
    ...type.name === "htmldoc" ? ["scripts-htmldoc"] : [],
  ];
  return new Map([
    ...folders.flatMap((folder) => [...renderSkill(name, folder, values)]),
    [`${name}/${PRICES}`, Deno.readTextFileSync(join(import.meta.dirname!, "../../src/config", PRICES))],
  ]);
}

/** A `delegate-<name>` skill for each task type: the shared text, the type's own data, and its notes. */
export function scriptSkills(): SkillFiles[] {
  return taskTypes.map(scriptSkill);
}
