import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';

const pages = [
  'README.md',
  ...fs
    .readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

function anchorsOf(file: string) {
  const headings = fs.readFileSync(file, 'utf8').match(/^#+ .*/gm) ?? [];
  return headings.map((heading) =>
    heading
      .replace(/^#+ |[^\w -]/g, '')
      .toLowerCase()
      .replaceAll(' ', '-'),
  );
}

test.each(pages)('every link in %s leads somewhere', (page) => {
  const links = Array.from(fs.readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^)]+)\)/g), ([, link]) => link!);
  const broken = links.filter((link) => {
    const [name, anchor] = link.split('#');
    const file = name ? path.join(path.dirname(page), name) : page;
    return !fs.existsSync(file) || (anchor !== undefined && !anchorsOf(file).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test('the README lists every page', () => {
  const readme = fs.readFileSync('README.md', 'utf8');
  expect(pages.slice(1).filter((page) => !readme.includes(`](${page})`))).toEqual([]);
});
