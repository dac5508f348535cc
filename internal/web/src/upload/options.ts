import type { operations } from "../../openapi";
import type { Labels } from "../ui/messages";

export const otherChannel = new Map([
  ["digested", "undigested"],
  ["undigested", "digested"],
  ["test", "reference"],
  ["reference", "test"],
]);

export const channels = [...otherChannel.keys()];

export interface UploadOption {
  name: keyof NonNullable<operations["createExperiment"]["parameters"]["query"]>;
  label: string;
  help: string;
  choices?: string[];
  isSwitch?: boolean;
  /** Most uploads of some kind need it, so it is not folded away. */
  isCommon?: boolean;
}

export const uploadOptions: UploadOption[] = [
  {
    name: "controls",
    label: "Controls",
    help: "Unmethylated controls, if no column marks them: names or patterns such as mito*, separated by commas.",
    isCommon: true,
  },
  {
    name: "excluded",
    label: "Excluded",
    help: "Blanks and other probes to leave out, listed in the same way.",
    isCommon: true,
  },
  {
    name: "cy5",
    label: "Cy5 carried",
    help: "The channel in Cy5, on scans inside a zip or not listed in the sheet.",
    choices: channels,
  },
  { name: "undigested", label: "Undigested", help: "The sample sheet's own word for the undigested channel." },
  { name: "reference", label: "Reference", help: "The sample sheet's own word for the reference channel." },
  {
    name: "class_column",
    label: "Class column",
    help: "The column of the sheet, or the characteristic of a GEO series, that holds the classes.",
  },
  {
    name: "platform",
    label: "Platform",
    help: "Which platform to read of a GEO series that has several, such as GPL4126.",
  },
  { name: "scale", label: "Scale", help: "Needed only where the values do not show it.", choices: ["raw", "log2"] },
  {
    name: "decimal",
    label: "Decimal mark",
    help: "Needed only where numbers such as 12,345 leave it open.",
    choices: ["point", "comma"],
  },
  { name: "log_base", label: "Log base", help: "The base of log ratios, if it is not 2.", choices: ["2", "10", "e"] },
  {
    name: "direction",
    label: "Direction",
    help: "Which channel is divided by which in log ratios.",
    choices: ["test/reference", "reference/test", "undigested/digested", "digested/undigested"],
  },
  {
    name: "island_padding",
    label: "Island padding",
    help: "How many bases outside an island a probe may lie. The default is 100.",
  },
  {
    name: "accept_low_overlap",
    label: "Accept low overlap",
    help: "For an array on which most probes lie outside the islands.",
    isSwitch: true,
  },
  {
    name: "external_id",
    label: "External id",
    help: "The experiment's id in your own system, such as an order number.",
  },
];

export const optionLabels: Labels = new Map(uploadOptions.map((option) => [option.name, option.label]));
