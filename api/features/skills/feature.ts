import type { Feature, LiveSession, PromptCommand } from "../../engine/feature.ts";
import { getContextPolicy } from "../context/policy.ts";
import { SetupReader } from "../project/setup-reader.ts";
import { expandSkill } from "./expand.ts";
import { describeAsCommand, loadSkills, type Skill } from "./load-skills.ts";
import { formatSkillList } from "./prompt-section.ts";

/** Tells the model of the skills, and makes each skill and command file a slash command. */
export function skillsFeature(session: LiveSession): Feature {
  return {
    async promptSection() {
      const all = await loadSkills(new SetupReader(session));
      const skills = all.filter(({ isForModel }) => isForModel);
      if (skills.length === 0) return undefined;

      const { window } = await getContextPolicy(session);
      return formatSkillList(skills, session.workspace, window);
    },

    commands: () => [{ name: "skills", run: ({ args }) => reportSkills(session, args) }],

    async promptCommands() {
      const skills = await loadSkills(new SetupReader(session));
      return skills.filter(({ isForUser }) => isForUser).map(toPromptCommand);
    },
  };
}

function toPromptCommand(skill: Skill): PromptCommand {
  const { alias, path } = skill;
  return { ...describeAsCommand(skill), alias, path, expand: (args) => expandSkill(skill, args) };
}

/** Returns the output of /skills. */
async function reportSkills(session: LiveSession, args: string): Promise<string> {
  if (args) throw new Error("/skills takes no arguments. Use a skill as /NAME.");

  const reader = new SetupReader(session);
  const skills = (await loadSkills(reader)).filter(({ kind }) => kind === "skill");
  const format = (path: string): string => session.workspace.formatPath(path);

  const loaded = skills.map((skill) => {
    const { usage, summary } = describeAsCommand(skill);
    return `${skill.isForUser ? usage : skill.name}  (${format(skill.path)})\n  ${summary}`;
  });
  const passedOver = reader.items
    .filter(({ kind, status }) => kind === "skill" && status === "passed_over")
    .map(({ path, detail }) => `Passed over ${format(path)}: ${detail}`);

  const none = "There are no skills. Each is a folder with a SKILL.md, in .agents/skills.";
  return [...loaded, ...passedOver].join("\n") || none;
}
