import type pg from 'pg';

export interface Table {
  name: string;
  columns: { name: string; type: string }[];
  /** The tables that its foreign keys point at. */
  parents: string[];
}

const TABLES = `
  SELECT t.relname AS name,
    (SELECT json_agg(json_build_object('name', attname, 'type', format_type(atttypid, atttypmod)) ORDER BY attnum)
     FROM pg_attribute WHERE attrelid = t.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = '') AS columns,
    ARRAY(SELECT parent.relname::text FROM pg_constraint JOIN pg_class parent ON parent.oid = confrelid
          WHERE conrelid = t.oid AND confrelid <> t.oid) AS parents
  FROM pg_class t
  WHERE t.relkind = 'r' AND t.relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
    AND t.relname <> '_prisma_migrations'
  ORDER BY t.relname`;

/** Read from the database itself, so that a new table is never left out. Parents come before their children. */
export async function listTables(client: pg.ClientBase | pg.Pool): Promise<Table[]> {
  const { rows } = await client.query<Table>(TABLES);
  const depthOf = ({ parents }: Table): number =>
    1 + Math.max(0, ...rows.filter(({ name }) => parents.includes(name)).map(depthOf));
  return rows.toSorted((a, b) => depthOf(a) - depthOf(b));
}
