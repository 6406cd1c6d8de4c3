import { Server } from 'node:net';

// Preloaded into a server that takes only a port, and would otherwise listen on every interface.
const { listen } = Server.prototype;
Object.assign(Server.prototype, {
  /** @param {string} port @param {() => void} done */
  listen(port, done) {
    return listen.call(this, { port: Number(port), host: '127.0.0.1' }, done);
  },
});
