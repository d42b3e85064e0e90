import { bankListSchema, bankViewSchema, recalibrationSchema, type BankList } from "../../api/banks.ts";
import { withDefaults } from "../../records/default-settings.ts";
import { settingsSchema } from "../../records/settings.ts";
import { endLeases } from "../http/leases.ts";
import { route } from "../http/route.ts";
import { bankOf, directoryOf } from "../objects.ts";

export const bankRoutes = [
  route({
    method: "get",
    path: "/v1/banks",
    summary: "List the banks that this key can read, and say what it may do",
    access: "read",
    reply: bankListSchema,
    async handle({ env, caller }) {
      const banks = (await directoryOf(env).banks()).filter(
        ({ name }) => caller.scope === "admin" || caller.bank === name,
      );
      return { banks: banks.map(({ name }) => ({ bank: name })), scope: caller.scope as BankList["scope"] };
    },
  }),
  route({
    method: "put",
    path: "/v1/banks/{bank}",
    summary: "Make a bank, or change the settings that are given",
    access: "write",
    act: "bank.configured",
    makesBank: true,
    body: settingsSchema.partial(),
    reply: bankViewSchema,
    async handle({ env, params, body }) {
      const { uid } = await directoryOf(env).enterBank(params.bank, withDefaults(body).shards);
      const bank = await bankOf(env, uid).configure(params.bank, body);
      endLeases();
      return bank;
    },
  }),
  route({
    method: "get",
    path: "/v1/banks/{bank}",
    summary: "A bank's settings and counts",
    access: "read",
    reply: bankViewSchema,
    handle: ({ env, bank }) => bankOf(env, bank.uid).status(),
  }),
  route({
    method: "delete",
    path: "/v1/banks/{bank}",
    summary: "Delete a bank with its items, learners, responses and keys",
    access: "admin",
    act: "bank.deleted",
    async handle({ env, bank }) {
      await bankOf(env, bank.uid).destroy(bank.shards);
      await directoryOf(env).removeBank(bank);
      endLeases();
    },
  }),
  route({
    method: "post",
    path: "/v1/banks/{bank}/recalibrate",
    summary: "Start to refit the bank from its stored responses. The bank shows how it stands",
    access: "write",
    act: "bank.recalibrated",
    reply: recalibrationSchema,
    handle: ({ env, bank }) => bankOf(env, bank.uid).recalibrate(),
  }),
];
