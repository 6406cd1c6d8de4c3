import { connectEndpoints } from '@/lib/contracts/connect';

export const installPythonSdk = (url: string): string =>
  `pip install -r ${url}${connectEndpoints.pythonRequirements.path}`;

export const pythonSnippet = (url: string): string => `from sluice import Sluice, guard

@guard(name="crm.read")
def look_up(id: int) -> dict:
    return {"id": id, "name": "Example Ltd"}

with Sluice("${url}").run("Who is customer 7?"):
    print(look_up(7))`;
