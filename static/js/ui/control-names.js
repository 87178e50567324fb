/** The core's errors name the arguments of its API. A visitor sees controls instead. */

/** Whole phrases, so that a name in the visitor's own text is left as it is. */
const PHRASES = {
  "max_length of": "a maximum length of",
  "aise max_length": "aise the maximum length",
  ": stride is": ": the stride is",
  "Lower stride": "Lower the stride",
  '"longest_first"': "“The longer text”",
  '"only_first"': "“Only the first”",
  '"only_second"': "“Only the second”",
  'set special tokens to "allow" or "split"': "change “Special-token text” under Options",
  'Decode with errors set to "replace" or "ignore"': "Set “Invalid UTF-8” to Replace or Ignore",
  "^continue_final_message:": "“Continue last message”:",
  "Name one of them as chat_template": "Choose one under “Template”",
};

/** @param {string} message */
export const withControlNames = (message) =>
  Object.entries(PHRASES).reduce(
    (text, [pattern, words]) => text.replace(new RegExp(pattern, "g"), words),
    message,
  );
