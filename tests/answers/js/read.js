// Reads a stream that is cut, then whole ones, and prints what the SDK made of each.
import OpenAI from "openai";

const [baseURL, apiKey] = process.argv.slice(2);
const client = new OpenAI({ baseURL, apiKey, maxRetries: 0 });
const chat = { model: "small", messages: [{ role: "user", content: "Hello" }] };

const cut = { chunks: 0, error: null };
try {
  for await (const _ of await client.chat.completions.create({ ...chat, stream: true })) cut.chunks++;
} catch (error) {
  cut.error = error.message;
}

const whole = await client.chat.completions.create(chat);
const streamed = await client.chat.completions
  .stream({ ...chat, stream_options: { include_usage: true } })
  .finalChatCompletion();
const response = await client.responses.create({ model: "small", input: "Hello" });
let deltas = "";
await client.responses
  .stream({ model: "small", input: "Hello" })
  .on("response.output_text.delta", (event) => (deltas += event.delta))
  .finalResponse();

console.log(
  JSON.stringify({
    cut,
    chat: [whole, streamed].map((it) => it.choices[0].message.content),
    usage: streamed.usage,
    response: [response.output_text, deltas],
  }),
);
