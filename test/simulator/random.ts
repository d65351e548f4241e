/** Numbers from 0 up to 1, the same ones for the same seed (mulberry32). */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

export const pick = (random, choices) => choices[Math.floor(random() * choices.length)];

/** Thirty-two hexadecimal digits that depend on the whole text. It is cheap, and stands in for a signature too. */
export function hash(text) {
  let sum = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) sum = Math.imul(sum ^ text.charCodeAt(index), 0x01000193);
  const random = seeded(sum);
  const eightDigits = () => (2 ** 32 + random() * 2 ** 32).toString(16).slice(1);
  return eightDigits() + eightDigits() + eightDigits() + eightDigits();
}

export const uuidOf = (text) => hash(text).replace(/^(.{8})(.{4}).(.{3}).(.{3})/, '$1-$2-4$3-a$4-');
