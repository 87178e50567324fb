/** Two small datasets, written for this page. */

import { AS_FOUND } from "./reading.js";

const REVIEWS = [
  "Works.",
  "Too small for me.",
  "Arrived a day early, thanks!",
  "The lid leaks if you tilt it.",
  "Exactly as pictured. Would buy again.",
  "Livraison rapide, mais la boîte était abîmée.",
  "The battery lasts about six hours, not the ten that the box promises.",
  "Good kettle. It boils a litre in three minutes and the handle stays cool.",
  "Die Anleitung ist unverständlich, aber der Aufbau ging trotzdem schnell.",
  "I ordered the blue one and got green. Support replaced it within a week, so no harm done.",
  "Five stars for the lamp, two for the switch, which is hidden behind the base.",
  "La mochila es cómoda y cabe un portátil de 15 pulgadas, aunque la cremallera se atasca.",
  "Error E-4012 on first start-up. Updating the firmware to v2.3.1 fixed it.",
  "My cat ignored the bed and sleeps in the box that it came in 🐈📦",
  "After eight months of daily use the soles are nearly smooth, but the stitching has held.",
  "The pan heats evenly and nothing sticks so far. It is heavier than I expected, and the " +
    "handle gets hot in the oven, so keep a cloth nearby.",
  "Setup took ten minutes. The app wants an account before it shows the temperature, which " +
    "seems a lot to ask for a thermometer.",
  "I have bought three of these over the years. The first two were excellent; this one has a " +
    "thinner cable and a plastic hinge, and it already creaks.",
  "音質は良いですが、長時間つけていると耳が痛くなります。",
  "Чайник красивый, но шумит сильнее, чем старый.",
  "ಪುಸ್ತಕ ತುಂಬಾ ಚೆನ್ನಾಗಿದೆ.",
  "We took this tent up a mountain in October. It went up in five minutes in the dark, stood " +
    "through a night of wind and rain, and was dry inside in the morning. The pegs bend if you " +
    "look at them, so buy better ones, and the bag is too tight to repack with cold hands.",
  "Ordered for a classroom of thirty. Twenty-eight worked out of the box, one had a dead " +
    "screen, and one thinks that 7 × 8 is 54. The seller sent two more without asking for the " +
    "old ones back, and the children have adopted the one that cannot multiply as a mascot.",
  "सामान समय पर आया और पैकिंग अच्छी थी, लेकिन रंग तस्वीर से अलग है।",
];

const EXCHANGES = [
  ["Hi!", "Hello! How can I help?"],
  ["What is 12 × 12?", "144."],
  ["Translate “good morning” into French.", "Bonjour."],
  ["Can I return an opened item?", "Yes, within 30 days, as long as you have the receipt."],
  ["How do I reverse a list in Python?", "Use `items[::-1]` for a copy, or `items.reverse()`."],
  [
    "Why is the sky blue?",
    "Air scatters short wavelengths more than long ones, and blue is short.",
  ],
  ["My order has not arrived.", "I'm sorry. What is its number?", "A-1042", "It is due tomorrow."],
  [
    "What is a token?",
    "A piece of text from a fixed vocabulary: a common word, part of a rare one, or a few bytes.",
    "Why does that matter?",
    "A model's context and its price are both measured in tokens, and the same sentence can " +
      "take several times as many in one language as in another.",
  ],
];

/**
 * @param {string} name
 * @param {object[]} rows
 * @returns {import("./types.js").Dataset}
 */
function example(name, rows) {
  const lines = rows.map((row) => `${JSON.stringify(row)}\n`);
  return { name, files: [new File(lines, name)], reading: AS_FOUND };
}

export const EXAMPLES = {
  Texts: example(
    "reviews.jsonl",
    REVIEWS.map((text, at) => ({ id: at + 1, text })),
  ),
  Chats: example(
    "chats.jsonl",
    EXCHANGES.map((turns) => ({
      messages: turns.map((content, at) => ({ role: at % 2 ? "assistant" : "user", content })),
    })),
  ),
};
