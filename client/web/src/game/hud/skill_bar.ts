// The skills' buttons with their cooldowns, and the cast bar.
import type { Client, Skill } from "@fray/client";
import { clamp, type Pixel } from "../../draw/geometry";
import type { Controls } from "../input/controls";
import { pixelOf, TAP_SLACK } from "../input/pointer";
import { barOf } from "../play/player";
import { progressOf } from "../view/actors";
import { describe, titled } from "../words";
import { create, element, setShare, setShown, setText } from "./dom";
import { iconOf } from "./pictures";

const KEYS = "1234567890";

class SkillButton {
  readonly root: HTMLButtonElement;
  private readonly dial = create("span", "dial");
  private readonly charges = create("span", "charges");

  constructor(
    readonly skill: Skill,
    private readonly slot: number,
    private readonly controls: Controls,
  ) {
    const caption = create("span", "caption", titled(skill.key));
    this.root = create(
      "button",
      "skill",
      iconOf(skill),
      this.dial,
      create("kbd", "", KEYS[slot] ?? ""),
      this.charges,
      caption,
    );
    this.root.title = describe(skill);
    this.root.ariaLabel = titled(skill.key);
    this.listen();
  }

  show(client: Client): void {
    const { skill, root } = this;
    const left = Math.max(client.readyAt(skill.key) - client.now, 0);
    const long = left > skill.globalCooldown;
    const fault = left > 0 ? undefined : client.check({ skill: skill.key });

    setShare(this.dial, clamp(left / Math.max(long ? skill.cooldown : skill.globalCooldown, 1), 0, 1));
    setText(this.dial, long ? String(Math.ceil(left / 1000)) : "");
    setText(this.charges, skill.charges > 1 ? String(client.charges(skill.key)) : "");
    root.classList.toggle(
      "barred",
      fault === "cost" || fault === "combo" || fault === "unable" || fault === "silenced",
    );
    root.classList.toggle("lit", client.toggled(skill.key) || this.controls.heldSlot === this.slot);
  }

  /** A tap aims at the target. A drag aims the way that it goes. */
  private listen(): void {
    const { root, controls, slot } = this;
    let from: Pixel | undefined;

    root.addEventListener("pointerdown", (event) => {
      from = pixelOf(event);
      root.setPointerCapture(event.pointerId);
      controls.press(slot);
    });
    root.addEventListener("pointermove", ({ clientX, clientY }) => {
      const drag = from && { x: clientX - from.x, y: clientY - from.y };
      if (drag) controls.drag(Math.hypot(drag.x, drag.y) > TAP_SLACK ? drag : undefined);
    });
    root.addEventListener("pointerup", () => controls.release(slot));
    root.addEventListener("pointercancel", () => controls.dropAim());
    root.addEventListener("lostpointercapture", () => (from = undefined));
    root.addEventListener("contextmenu", (event) => event.preventDefault());
    root.addEventListener("keydown", ({ key }) => {
      if (key !== "Enter" && key !== " ") return;
      controls.press(slot);
      controls.release(slot);
    });
  }
}

export class SkillBar {
  private readonly castBar = element("cast");
  private buttons: SkillButton[] | undefined;

  constructor(
    private readonly client: Client,
    private readonly controls: Controls,
  ) {}

  show(): void {
    const { client } = this;
    const skills = barOf(client);
    const described = (list: Skill[]): string => list.map(describe).join();
    if (!this.buttons || described(skills) !== described(this.buttons.map(({ skill }) => skill))) {
      this.controls.dropAim();
      this.buttons = skills.map((skill, slot) => new SkillButton(skill, slot, this.controls));
      element("skills").replaceChildren(...this.buttons.map(({ root }) => root));
      const last = Math.min(skills.length, KEYS.length) - 1;
      setText(element("skill-keys"), last > 0 ? `1–${KEYS.charAt(last)}` : "1");
    }
    for (const button of this.buttons) button.show(client);

    const action = client.action(client.self);
    const progress = progressOf(action, client.now);
    setShown(this.castBar, action.state !== "none");
    setText(this.castBar, action.skill ? titled(action.skill.key) : action.state === "stun" ? "Stunned" : "Afraid");
    setShare(this.castBar, action.state === "cast" ? progress : 1 - progress);
  }
}
