import { parseAsString, useQueryStates } from 'nuqs';

export interface Filters<Name extends string> {
  values: Partial<Record<Name, string>>;
  active: boolean;
  set: (name: Name, value: string | null) => void;
  clear: () => void;
}

/** Filters kept in the URL, under the names that the API gives them. */
export function useFilters<Name extends string>(names: readonly Name[]): Filters<Name> {
  const [params, setParams] = useQueryStates(Object.fromEntries(names.map((name) => [name, parseAsString])), {
    history: 'push',
  });
  const given = Object.entries(params).filter(([, value]) => value);
  return {
    values: Object.fromEntries(given) as Filters<Name>['values'],
    active: given.length > 0,
    set: (name, value) => void setParams({ [name]: value }),
    clear: () => void setParams(null),
  };
}
