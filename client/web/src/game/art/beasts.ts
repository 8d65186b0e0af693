// Creatures.
import { ball, BONE, GOLD, hinged, INK, IRON, patch, piece, rod, shade, spot, thread, WOOD } from "./brush";
import { type Painter, weaponAngle } from "./posture";

const FUR = "#8b90a0";
const HIDE = "#8fa653";

export const wolf: Painter = (pen, { stride, swing, time, dead }) => {
  for (const [x, phase] of [
    [-10, 1],
    [7, -1],
    [-13, -1],
    [10, 1],
  ] as const) {
    hinged(pen, x, -12, stride * phase * 0.8, () => {
      rod(pen, "M0 0L-1 6L0 11H2", shade(FUR, -0.3), 3);
    });
  }
  hinged(pen, -15, -19, dead ? 0 : Math.sin(time / 170) * 0.2, () => {
    piece(pen, "M2 -2Q-8 -9 -15 -3Q-8 5 2 3Z", shade(FUR, -0.15));
  });
  piece(pen, "M-16 -19Q-12 -24 -2 -22L2 -26L5 -24L9 -27Q17 -20 13 -11Q6 -7 -2 -11Q-16 -7 -16 -19Z", FUR);
  patch(pen, "M13 -11Q6 -7 -2 -11Q6 -12 9 -19L14 -17Z", "#dfe2ea");

  hinged(pen, 13 + swing * 6, -22, swing * 0.4, () => {
    piece(pen, "M-5 2L-4 -11L0 -6L3 -11L5 -4L14 0Q14 4 9 4.5L0 7Z", shade(FUR, 0.12));
    patch(pen, "M5 4L6.5 8L8 4Z", BONE);
    spot(pen, 13.5, 0.5, 1.6, INK);
    thread(pen, "M3 -2L5.5 -1", dead ? INK : GOLD, 1.6);
  });
};

export const imp: Painter = (pen, { colour, swing, time, dead }) => {
  const beat = dead ? 0 : Math.sin(time / 70);
  hinged(pen, swing * 6, -16 + beat, swing * 0.5, () => {
    hinged(pen, -4, -3, beat * 0.4, () => {
      piece(pen, "M0 0L-7 -15L-19 -6L-13 -4L-12 2L-7 0L-4 5Z", "#512a6b");
    });
    rod(pen, "M-2 8Q-10 15 -13 8M-1 7V13M3 7L4 13", shade(colour, -0.25), 2);
    ball(pen, 0, 3, 6, shade(colour, -0.25));
    piece(pen, "M-4 -10L-6 -19L0 -13ZM5 -12L10 -19L9 -9Z", BONE);
    ball(pen, 2, -6, 7.5, colour);
    thread(pen, "M1 -8L3 -6.5M8 -8L6.5 -6.5", dead ? INK : "#fff3a8", 1.8);
    thread(pen, "M1 -2.5Q4.5 -0.5 7 -3", INK, 1);
  });
};

export const ogre: Painter = (pen, posture) => {
  const { stride, away, dead } = posture;
  pen.save();
  pen.scale(0.62, 0.62);
  for (const side of [-1, 1]) {
    hinged(pen, side * 9, -16, side * stride * 0.4, () => {
      piece(pen, "M-6 0H6L5 10Q10 11 9 16H-6Z", shade(HIDE, -0.25));
    });
  }
  rod(pen, "M-17 -46Q-28 -38 -25 -24", shade(HIDE, -0.15), 9);
  ball(pen, -25, -21, 6, shade(HIDE, -0.15));
  piece(pen, "M-19 -48Q0 -62 19 -48Q25 -28 18 -16H-18Q-24 -28 -19 -48Z", HIDE);
  patch(pen, "M-19 -48Q-15 -51 -12 -52Q-17 -32 -11 -16H-18Q-24 -28 -19 -48Z", "#00000026");
  if (!away) spot(pen, 4, -29, 12.5, shade(HIDE, 0.28), 0.85);
  rod(pen, "M-15 -50L17 -21", "#4a3528", 3);
  piece(pen, "M-19 -20Q0 -15 19 -20L18 -11L11 -13L6 -6L0 -12L-7 -7L-11 -13L-18 -10Z", "#7a4a2b");
  piece(pen, "M-22 -53L-26 -63L-17 -56L-15 -65L-11 -55Z", BONE);
  piece(pen, "M-27 -43Q-26 -58 -9 -55Q-8 -44 -27 -43Z", IRON);

  piece(pen, "M-4 -58L-11 -63L-5 -52ZM14 -58L20 -63L15 -52Z", HIDE);
  piece(pen, "M-5 -57Q-4 -68 5 -68Q14 -68 15 -57Q19 -44 5 -44Q-8 -44 -5 -57Z", shade(HIDE, 0.1));
  if (!away) {
    for (const x of [2, 11]) spot(pen, x, -57.5, 1.7, dead ? INK : "#ffe14d");
    thread(pen, "M-1 -61.5L4.5 -59M14 -61.5L9 -59M0 -50Q7 -52.5 14 -50", INK, 1.5);
    piece(pen, "M0 -49.5L0 -55L2.5 -50.5ZM14 -49.5L14.5 -55L11.5 -50.5Z", BONE);
  }

  rod(pen, "M19 -46Q26 -41 26 -31", HIDE, 9);
  hinged(pen, 27, -29, weaponAngle(posture), () => {
    piece(pen, "M-6 -24L-11 -27L-6 -30ZM6 -28L12 -32L6 -34ZM-2 -39L0 -46L3 -39Z", IRON);
    piece(pen, "M-2 8L-7 -31Q-6 -40 0 -40Q7 -40 7 -31L2 8Z", WOOD);
    thread(pen, "M-5 -19H5", IRON, 2.5);
    ball(pen, 0, 0, 6, HIDE);
  });
  pen.restore();
};
