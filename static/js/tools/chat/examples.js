/** @param {unknown} value */
const json = (value) => JSON.stringify(value, null, 2);

const WEATHER = {
  type: "function",
  function: {
    name: "get_weather",
    description: "Look up today's weather in a city.",
    parameters: {
      type: "object",
      properties: { city: { type: "string", description: "The city's name." } },
      required: ["city"],
    },
  },
};

/** By title: the messages, then the tools. The first has no system turn, which some refuse. */
export const EXAMPLES = {
  Conversation: [
    json([
      { role: "user", content: "What is a token?" },
      { role: "assistant", content: "A piece of text that a model reads as one unit." },
      { role: "user", content: "How many are in this chat?" },
    ]),
    "",
  ],
  "System prompt": [
    json([
      { role: "system", content: "Answer in one short sentence." },
      { role: "user", content: "Why is the sky blue?" },
    ]),
    "",
  ],
  Tools: [json([{ role: "user", content: "Is it raining in Mysuru?" }]), json([WEATHER])],
};
