import { registerItem } from "../renderers";
import { Message } from "./Message";
import { Plan } from "./Plan";
import { Request } from "./Request";
import { Tool } from "./Tool";
import { Turn } from "./Turn";
import { User } from "./User";
import { Assistant, Notice, Reasoning } from "./words";
import "./items.css";

registerItem("user", User);
registerItem("assistant", Assistant);
registerItem("reasoning", Reasoning);
registerItem("tool", Tool);
registerItem("plan", Plan);
registerItem("request", Request);
registerItem("message", Message);
registerItem("notice", Notice);
registerItem("turn", Turn);
