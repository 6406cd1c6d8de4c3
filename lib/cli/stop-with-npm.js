// Plain JavaScript without dependencies: `npm start` calls this before anything is installed.
const CHECK_MS = 200;
const LAUNCHERS = ['start', 'dev', 'sluice', 'npx'];

/**
 * npm passes SIGTERM to a shell, and some shells die without passing it on, which would leave Sluice holding its port.
 * @returns {void}
 */
export function stopWithNpm() {
  if (!LAUNCHERS.includes(process.env.npm_lifecycle_event ?? '')) return;
  const shell = process.ppid;
  const timer = setInterval(() => {
    if (process.ppid === shell) return;
    clearInterval(timer);
    process.kill(process.pid, 'SIGTERM');
  }, CHECK_MS).unref();
}
