// The API's types come from openapi.yaml (`npm run types`), so the page cannot drift from the spec.
import type * as D3 from "d3";
import type { components } from "../build/api.js";

declare global {
  type Schemas = components["schemas"];
  type Job = Schemas["Job"];
  type Graph = Schemas["Graph"];
  type Summary = Schemas["Summary"];
  type Iteration = Schemas["Iteration"];
  type Neighbourhoods = Schemas["Neighbourhoods"];
  type Neighbourhood = Schemas["Neighbourhood"];
  type Page<Item> = { items: Item[]; next: string | null };
  type Query = Record<string, string | number | null | undefined>;
  type Child = Node | string | false | null | undefined;
  type Canvas = D3.Selection<SVGSVGElement, undefined, null, undefined>;
}
