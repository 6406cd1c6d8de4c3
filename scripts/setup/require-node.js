// Imported first, and written for any Node that can load a module, so that an old one gets a plain answer.
const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);

if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Sluice needs Node.js 20.19 or later, and this is ${process.versions.node}. Install a newer one.`);
  process.exit(1);
}
