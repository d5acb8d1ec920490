// List the tools and transcribe a file with the official TypeScript client.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [command, path] = process.argv.slice(2);
const client = new Client({ name: "test", version: "1" });
const env = { XDG_RUNTIME_DIR: process.env.XDG_RUNTIME_DIR };
await client.connect(new StdioClientTransport({ command, env }));

const transcribe = async (more) =>
  (await client.callTool({ name: "transcribe", arguments: { path, ...more } })).structuredContent;

const { tools } = await client.listTools();
const { consent_token } = await transcribe({});
const { text } = await transcribe({ consent_token });
console.log(JSON.stringify({ tools: tools.map((tool) => tool.name), text }));
await client.close();
