// Reloading the game's folder, and switching skills off and on.
import type { Content } from "../shard/reports";
import { get, post } from "../shard/requests";
import type { Visit } from "../shard/visit";
import { button, create, element, fill, onClick } from "../ui/dom";
import { ago, cost, counted, place, whole } from "../ui/format";
import { figure, table } from "../ui/parts";
import { announce } from "../ui/toast";

const MOST_SKILLS = 100;

const find = element("find-skill", HTMLInputElement);

onClick("reload", () => {
  announce(post("reload", { wait: false }), "Asked for a reload.");
});

function outcome({ time, loading, last_reload: last }: Content): HTMLElement[] {
  if (loading) return [create("p.warn", "Loading and checking. Play goes on meanwhile.")];
  if (!last) return [create("p.quiet", "The shard runs what it started with. A reload is all or nothing.")];
  if (last.errors.length === 0) {
    const took = `It took ${cost(last.load_ms)} to load, and paused play for ${cost(last.swap_ms)}.`;
    return [create("p.good", `Reloaded ${ago(last.time, time)}.`), create("p.quiet", took)];
  }

  const problems = last.errors.map((error) => create("li", create("code", place(error)), create("p", error.message)));
  return [
    create("p.bad", `Refused ${ago(last.time, time)}, with ${counted(problems.length, "error")}. Nothing has changed.`),
    create("ul.problems.stack", ...problems),
  ];
}

function showReload(content: Content): void {
  const disabled = content.skills.filter(({ enabled }) => !enabled).length;
  const figures = [
    figure("reloads", whole(content.edition)),
    figure("--watch", content.watching ? "on" : "off"),
    figure("skills disabled", whole(disabled), disabled > 0 ? "warn" : ""),
  ];
  fill("reloaded", create("dl.figures", ...figures), ...outcome(content));
  element("reload", HTMLButtonElement).disabled = content.loading;
}

function showSkills({ skills }: Content): void {
  const toggle = (key: string, enabled: boolean): HTMLElement =>
    button("small", enabled ? "Disable" : "Enable", () => {
      announce(post("skill", { key, enabled: !enabled }), `${enabled ? "Disabled" : "Enabled"} ${key}.`);
    });

  // A disabled one is listed however far down it is.
  const found = skills.filter(({ key }) => key.includes(find.value));
  const shown = found.filter(({ enabled }, index) => index < MOST_SKILLS || !enabled);
  const list = table(shown, "There is no such skill.", [
    { title: "skill", cell: ({ key }) => key },
    { title: "", classes: "number", cell: ({ enabled }) => (enabled ? "" : create("span.warn", "disabled")) },
    { title: "", classes: "number", cell: ({ key, enabled }) => toggle(key, enabled) },
  ]);
  fill("skills", list, shown.length < found.length ? `and ${whole(found.length - shown.length)} more` : "");
}

export function visitContent(visit: Visit): void {
  visit.poll(500, async () => {
    const content = await get("content", {}, visit.signal);
    showReload(content);
    showSkills(content);
  });
}
