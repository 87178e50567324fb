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

/**
 * By title: the messages, the tools and the documents. The first has no system turn, which some
 * templates refuse. Links that hold no messages stand for it, so it must not change.
 */
export const EXAMPLES = {
  Conversation: [
    json([
      { role: "user", content: "What is a token?" },
      { role: "assistant", content: "A piece of text that a model reads as one unit." },
      { role: "user", content: "How many are in this chat?" },
    ]),
    "",
    "",
  ],
  "System prompt": [
    json([
      { role: "system", content: "Answer in one short sentence." },
      { role: "user", content: "Why is the sky blue?" },
    ]),
    "",
    "",
  ],
  Tools: [json([{ role: "user", content: "Is it raining in Mysuru?" }]), json([WEATHER]), ""],
  Picture: [
    json([
      {
        role: "user",
        content: [
          { type: "image", width: 1280, height: 720 },
          { type: "text", text: "What is in this picture?" },
        ],
      },
    ]),
    "",
    "",
  ],
  ShareGPT: [
    json({
      conversations: [
        { from: "human", value: "How do I say thank you in Kannada?" },
        { from: "gpt", value: "ಧನ್ಯವಾದಗಳು (dhanyavādagaḷu)." },
      ],
    }),
    "",
    "",
  ],
};
