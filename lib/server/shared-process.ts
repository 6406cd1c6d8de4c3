type WebHandler = (request: Request) => Promise<Response>;

/** Next bundles its own copy of every module, so the running API is handed over through the global object. */
const API = Symbol.for('sluice.api');
const home = globalThis as { [API]?: WebHandler };

export function shareApi(handler: WebHandler): void {
  home[API] = handler;
}

/** Answers from the API of this process, for route files and server components. */
export function serveApi(request: Request): Promise<Response> {
  const handler = home[API];
  if (!handler) throw new Error('The console runs inside the Sluice server: use "npm start" or "npm run dev".');
  return handler(request);
}
