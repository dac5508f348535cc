// Short names for the types that `npm run types` generates from openapi.yaml.

import type { components } from "../../openapi";

type Schemas = components["schemas"];

export type Caller = Schemas["Caller"];
export type ExampleRequest = Schemas["ExampleRequest"];
export type Experiment = Schemas["Experiment"];
export type FileRole = Schemas["FileRole"];
export type Identification = Schemas["Identification"];
export type Job = Schemas["Job"];
export type JobRequest = Schemas["JobRequest"];
export type Key = Schemas["Key"];
export type Method = Schemas["Method"];
export type MethodFigure = Schemas["MethodFigure"];
export type MethodParam = Schemas["MethodParam"];
export type MethodTable = Schemas["MethodTable"];
export type Project = Schemas["Project"];
export type QC = Schemas["QC"];
export type Reading = Schemas["Reading"];
export type Sample = Schemas["Sample"];
export type SampleUpdate = Schemas["SampleUpdate"];
export type TablePage = Schemas["TablePage"];
export type TableColumn = NonNullable<TablePage["columns"]>[number];

/** One page of any list. */
export interface List<Item> {
  items: Item[];
  next: string | null;
}
