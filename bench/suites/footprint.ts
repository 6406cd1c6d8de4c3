import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { signIn } from '@/test/people';
import { OWNER } from '@/test/server-process';
import { load } from '../load';
import { alternate, median, timed } from '../measure';
import { familyOf, residentBytes } from '../processes';
import { figure, report } from '../report';
import { ROOT, settings } from '../session';
import { buildConsole, install, newBench } from '../sluice';

const SOAK_READINGS = 10;

export async function start(): Promise<void> {
  await buildConsole();
  for (const database of ['postgres', 'embedded'] as const) {
    const installation = await install(database);
    const restart = async (): Promise<number> => {
      let stop = (): unknown => undefined;
      const took = await timed(async () => ({ stop } = await installation.start([])));
      await stop();
      return took;
    };
    report(
      `Start with the console, ${database} database`,
      `${figure(median((await alternate({ restart })).restart) / 1000)} s`,
    );
  }
}

/** What each page loads before it can show, gzipped. Charts load later. */
export async function pages(): Promise<void> {
  await buildConsole();
  const { url } = await (await install('postgres')).start([]);
  const { jar } = await signIn(url, OWNER.email, OWNER.password);
  const headers = { cookie: [...jar].map((pair) => pair.join('=')).join('; ') };
  const files = fs
    .readdirSync(path.join(ROOT, 'app'), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('/page.tsx'));
  for (const page of files.map((file) => path.join('/', path.dirname(file).replace(/^\(\w+\)/, ''))).sort()) {
    const html = await (await fetch(url + page.replace(/\[.*\]/, 'any'), { headers })).text();
    const scripts = new Set(
      Array.from(html.matchAll(/<script src="([^"]+)"(?![^>]*noModule)/g), ([, source]) => source),
    );
    let bytes = 0;
    for (const source of scripts) bytes += gzipSync(await (await fetch(url + source)).arrayBuffer()).length;
    report(`JavaScript of \`${page}\``, `${figure(bytes / 1000)} kB`);
  }
}

export async function soak(): Promise<void> {
  await buildConsole();
  const server = await (await install('postgres')).start([]);
  const { evaluate } = await newBench(server);
  const megabytes: number[] = [];
  const seconds = Math.ceil((settings.soakMinutes * 60) / SOAK_READINGS);
  let decisions = 0;
  while (megabytes.length < SOAK_READINGS) {
    decisions += (await load(evaluate, { seconds })).requests;
    megabytes.push(Math.round(residentBytes(familyOf(server.pid)) / 1e6));
  }
  report(
    `Memory after each ${seconds} seconds at full load (${figure(decisions)} decisions)`,
    `${megabytes.join(', ')} MB`,
  );
}
