// People: one body, dressed and armed in different ways.
import type { Pen } from "../../draw/pen";
import {
  ball,
  BONE,
  glow,
  GOLD,
  hinged,
  INK,
  IRON,
  patch,
  piece,
  rod,
  shade,
  spot,
  STEEL,
  thread,
  WOOD,
} from "./brush";
import { type Painter, type Posture, weaponAngle } from "./posture";

const LEATHER = "#4a3528";
const SHADOW = "#00000030";

interface Outfit {
  skin: string;
  robed: boolean;
  /** About the middle of the head. */
  hat: Painter;
  /** Upright, about the hand. */
  weapon: Painter;
  offHand?: Painter;
}

function paintLegs(pen: Pen, { stride }: Posture): void {
  for (const side of [-1, 1]) {
    hinged(pen, side * 2.8, -10, side * stride * 0.7, () => {
      piece(pen, "M-2 0H2V6.5Q5 7 4.5 9.5H-2Z", LEATHER);
    });
  }
}

function paintCape(pen: Pen, { colour, stride, away }: Posture): void {
  hinged(pen, 0, -23, Math.abs(stride) * (away ? 0.1 : 0.3), () => {
    piece(pen, "M-6 0H5L6 17Q-2 20 -10 17Z", shade(colour, away ? -0.12 : -0.4));
    if (away) thread(pen, "M-2 4L-4 16M2 4V16", SHADOW, 1.2);
  });
}

function paintClothes(pen: Pen, { colour }: Posture, robed: boolean): void {
  if (robed) {
    piece(pen, "M-5 -24H5L9.5 -3Q0 0 -9.5 -3Z", colour);
    patch(pen, "M-5 -24H-2L-4 -1.8L-9.5 -3Z", SHADOW);
    thread(pen, "M-8.5 -4Q0 -1.5 8.5 -4M2 -22L3 -3", GOLD, 1.2);
  } else {
    piece(pen, "M-6.5 -24H6.5L7 -8Q0 -6 -7 -8Z", colour);
    patch(pen, "M-6.5 -24H-3V-7.2L-7 -8Z", SHADOW);
    patch(pen, "M-6.8 -14H6.8V-11.5H-6.8Z", LEATHER);
    spot(pen, 2, -12.8, 1.5, GOLD);
  }
}

function paintEyes(pen: Pen, { away, dead }: Posture, colour = INK): void {
  if (away) return;
  if (dead) thread(pen, "M-1 1.5H1.5M4 1.5H6", colour, 1);
  else for (const x of [0.5, 4.8]) spot(pen, x, 1.2, 1, colour, 1.5);
}

function person({ skin, robed, hat, weapon, offHand }: Outfit): Painter {
  return (pen, posture) => {
    const paintHands = (): void => {
      hinged(pen, 9, -15, weaponAngle(posture), () => {
        weapon(pen, posture);
        ball(pen, 0, 0, 2, skin);
      });
      hinged(pen, -7, -14, -posture.stride * 0.15, () => {
        ball(pen, 0, 0, 2, skin);
        offHand?.(pen, posture);
      });
    };

    (posture.away ? paintHands : paintCape)(pen, posture);
    paintLegs(pen, posture);
    paintClothes(pen, posture, robed);
    if (posture.away) paintCape(pen, posture);
    hinged(pen, 0, -30, 0, () => {
      ball(pen, 0, 0, 7.5, skin);
      hat(pen, posture);
    });
    if (!posture.away) paintHands();
  };
}

// ---- Heads ----

const helm: Painter = (pen, { colour, away }) => {
  piece(pen, "M1 -8Q0 -17 -8 -14Q-13 -11 -12 -3Q-9 -9 -4 -8Z", shade(colour, 0.25));
  piece(pen, "M-8 6V-2Q-8 -9 0 -9Q8 -9 8 -2V6Q0 9.5 -8 6Z", STEEL);
  patch(pen, "M-8 6V-2Q-8 -8 -3 -8.7Q-5.5 0 -4 7.3Z", "#33415c55");
  if (away) thread(pen, "M0 -8V7", IRON, 1);
  else patch(pen, "M-2.5 -1.5H8V1H4.5V6H2.5V1H-2.5Z", INK);
};

const wizardHat: Painter = (pen, posture) => {
  if (posture.away) piece(pen, "M-7.5 -2H7.5L8 9L4 7L0 11L-4 7L-8 9Z", "#b9b7bd");
  else piece(pen, "M-4 4Q3 6 7.5 3.5Q8 11 2.5 15Q-3 11 -4 4Z", BONE);
  paintEyes(pen, posture);
  piece(
    pen,
    "M-12 -3Q-9 -5.5 -6.5 -6L-3 -16Q-5 -20 -9 -20Q0 -24 3 -16L6.5 -6Q9 -5.5 12 -3Q0 0.5 -12 -3Z",
    shade(posture.colour, -0.25),
  );
  thread(pen, "M-6 -6.5Q0 -4.5 6 -6.5", GOLD, 1.8);
};

const hood: Painter = (pen, posture) => {
  piece(pen, "M-8.5 6Q-10 -3 -12 -9Q-5 -10 0 -9.5Q9 -8 8.5 6Q0 10 -8.5 6Z", shade(posture.colour, -0.5));
  if (posture.away) return;
  patch(pen, "M-3 3Q-3 -4 3 -4.5Q7.5 -3.5 7.3 3Z", "#e0ac83");
  patch(pen, "M-3.5 3H7.5Q7 7.5 2 7.5Q-3 7 -3.5 3Z", posture.colour);
  hinged(pen, 0, -1.2, 0, () => {
    paintEyes(pen, posture);
  });
};

const antlers: Painter = (pen, posture) => {
  rod(pen, "M-4 -7Q-9 -11 -8 -18M-7.5 -12L-12 -14M4 -7Q9 -11 8 -18M7.5 -12L12 -14", BONE, 1.6);
  piece(pen, "M-10 11Q-11 -9 0 -8.5Q9 -8.5 9 1V9L7 6Q8 -1 3 -3.5Q-1 -1 -3.5 -1Q-3 7 -5 12Z", "#3d2752");
  if (posture.away) patch(pen, "M-9 -1H8.5V9Q0 14 -9 10Z", "#3d2752");
  paintEyes(pen, posture, "#6a1f9e");
};

const cap: Painter = (pen, posture) => {
  if (posture.away) spot(pen, 0, 0, 7.5, LEATHER);
  paintEyes(pen, posture);
  piece(pen, "M-8 -2Q-8 -9.5 0 -9.5Q8 -9.5 8 -2Z", IRON);
  thread(pen, "M-7.5 -2.5H7.5", STEEL, 1.5);
};

const crownedSkull: Painter = (pen, { away, dead }) => {
  piece(pen, "M-7.5 -4L-9 -13L-4.5 -9L0 -15L4.5 -9L9 -13L7.5 -4Z", IRON);
  if (away) return;

  thread(pen, "M-1 4.5V7M1.8 5V7.2M4.5 4V6", INK, 0.8);
  for (const x of [-1, 4.5]) {
    spot(pen, x, 0.3, 2.1, INK);
    if (!dead) glow(pen, x, 0.3, 3.5, "#7fd8ff");
  }
};

// ---- Arms ----

const sword: Painter = (pen) => {
  piece(pen, "M-1.7 -3V-19L0 -23L1.7 -19V-3Z", "#eef3f8");
  rod(pen, "M-4 -3H4M0 -3V4", GOLD, 1.5);
};

const dagger: Painter = (pen) => {
  piece(pen, "M-1.5 -2Q-2.5 -9 2 -15Q3 -8 1.5 -2Z", "#eef3f8");
};

const spear: Painter = (pen) => {
  rod(pen, "M0 12V-20", WOOD, 1.6);
  piece(pen, "M0 -28L2.5 -21L0 -18L-2.5 -21Z", STEEL);
};

const shield: Painter = (pen, { colour }) => {
  piece(pen, "M-6 -7Q0 -9 6 -7V1Q5 7 0 10Q-5 7 -6 1Z", STEEL);
  patch(pen, "M-4.5 -5.8Q0 -7.3 4.5 -5.8V1Q3.7 5.7 0 8.2Q-3.7 5.7 -4.5 1Z", shade(colour, -0.2));
  thread(pen, "M0 -4.5V5M-2.8 -1.5H2.8", GOLD, 1.4);
};

function staff(light: string): Painter {
  return (pen, { time, charge, dead }) => {
    rod(pen, "M0 12V-15M0 -15Q-4.5 -17 -3.5 -22M0 -15Q4.5 -17 3.5 -22", WOOD, 1.7);
    ball(pen, 0, -20.5, 2.3, light);
    if (!dead) glow(pen, 0, -20.5, 9 + Math.sin(time / 140) + charge * 14, light);
  };
}

export const knight = person({ skin: STEEL, robed: false, hat: helm, weapon: sword, offHand: shield });
export const mage = person({ skin: "#f2c9a0", robed: true, hat: wizardHat, weapon: staff("#ff9a3c") });
export const raider = person({ skin: "#e0ac83", robed: false, hat: hood, weapon: dagger, offHand: dagger });
export const witch = person({ skin: "#e6dcf0", robed: true, hat: antlers, weapon: staff("#b877ff") });
export const soldier = person({ skin: "#c98f66", robed: false, hat: cap, weapon: spear });

const shrouded = person({ skin: BONE, robed: true, hat: crownedSkull, weapon: sword });
export const wight: Painter = (pen, posture) => shrouded(pen, { ...posture, colour: "#4a4266" });
