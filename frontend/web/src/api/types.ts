/** Short names for the generated types. */
import type { components } from "./schema";

type Schemas = components["schemas"];

export type AnswerBody = Schemas["AnswerBody"];
export type Attachment = Schemas["Attachment"];
export type Choice = Schemas["Choice"];
export type ClientFrame = Schemas["ClientFrame"];
export type Cursor = Schemas["Cursor"];
export type Diff = Schemas["Diff"];
export type Difference = Schemas["Difference"];
export type DraftContent = Schemas["DraftContent"];
export type DraftEdit = Schemas["DraftEdit"];
export type FileChange = Schemas["FileChange"];
export type Harness = Schemas["HarnessInfo"];
export type Host = Schemas["Host"];
export type HostChange = Schemas["HostChange"];
export type Image = Schemas["Image"];
export type InboxEntry = Schemas["InboxEntry"];
export type Invitation = Schemas["Invitation"];
export type Login = Schemas["ListedLogin"];
export type Marks = Schemas["Marks"];
export type Ops = Schemas["Ops"];
export type Page = Schemas["Page"];
export type Pairing = Schemas["Pairing"];
export type Patch = Schemas["Patch"];
export type Problem = Schemas["Problem"];
export type PromptBody = Schemas["PromptBody"];
export type Question = Schemas["Question"];
export type QueueEntry = Schemas["QueueEntry"];
export type ServerFrame = Schemas["ServerFrame"];
export type Session = Schemas["Session"];
export type Rules = Schemas["Rules"];
export type Setting = Schemas["Setting"];
export type SlashCommand = Schemas["SlashCommand"];
export type Snapshot = Schemas["Snapshot"];
export type StoredDraft = Schemas["Draft"];
export type Task = Schemas["Task"];

export type Mode = Session["mode"];
export type Item = Page["items"][number];
export type ItemOf<Kind extends Item["kind"]> = Extract<Item, { kind: Kind }>;
export type Operation = Ops["ops"][number];
