/** The clouds' own clients, pointed at a Sluice at this address. */
export const CLOUD_SNIPPETS = {
  gemini: (url: string) => `import { GoogleGenAI } from '@google/genai';

const client = new GoogleGenAI({ apiKey: process.env.SLUICE_API_KEY, httpOptions: { baseUrl: '${url}' } });

const reply = await client.models.generateContent({ model: 'gemini-2.5-flash', contents: 'Say hello.' });
console.log(reply.text);`,

  azure: (url: string) => `import { AzureOpenAI } from 'openai';

const client = new AzureOpenAI({ endpoint: '${url}', apiKey: process.env.SLUICE_API_KEY, apiVersion: '2024-10-21' });

const messages = [{ role: 'user', content: 'Say hello.' }];
const reply = await client.chat.completions.create({ model: 'gpt-5-mini', messages }); // your deployment's name
console.log(reply.choices[0].message.content);`,

  bedrock: (url: string) => `import { BedrockRuntime } from '@aws-sdk/client-bedrock-runtime';
import { NodeHttpHandler } from '@smithy/node-http-handler';

const client = new BedrockRuntime({
  region: 'us-east-1',
  endpoint: '${url}',
  credentials: { accessKeyId: process.env.SLUICE_API_KEY, secretAccessKey: 'unused' },
  requestHandler: new NodeHttpHandler(), // HTTP/1.1, in place of its default
});

const messages = [{ role: 'user', content: [{ text: 'Say hello.' }] }];
const reply = await client.converse({ modelId: 'amazon.nova-lite-v1:0', messages });
console.log(reply.output.message.content.find((block) => block.text).text);`,
};
