import pg from 'pg';

/** Names no statement: the names in the one session belong to the thread that opened the database. */
export class GuestClient extends pg.Client {
  constructor(config?: pg.ClientConfig) {
    super(config);
    const query = this.query.bind(this) as (...args: unknown[]) => never;
    this.query = (statement: string | object, ...rest: unknown[]): never =>
      query(typeof statement === 'string' ? statement : { ...statement, name: undefined }, ...rest);
  }
}
