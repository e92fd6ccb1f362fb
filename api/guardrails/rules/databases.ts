// Commands that drop or empty a database, known by their programs and words.
import { basename } from "node:path";
import type { Action, SimpleCommand } from "../action.ts";

/** Programs that run a tool named among their arguments, as in `php artisan` or `yarn prisma`. */
const LAUNCHER =
  /^(php[\d.]*|python[\d.]*|ruby|node|yarn|pnpm|bun|dotenv|sail|symfony|ddev|lando|kubectl|heroku|(docker|podman)(-compose)?)$/;

/** For each tool, a pattern for its arguments. They are joined, with a space around each. */
const DESTRUCTIVE_ARGUMENTS: ReadonlyArray<[tools: string, args: RegExp]> = [
  ["dropdb pg_dropcluster", /^/],
  ["pg_restore", / (-c|--clean) /],
  ["mysqladmin mariadb-admin", / drop /],
  ["mongorestore", / --drop /],
  ["redis-cli valkey-cli", / flush(all|db) /i],
  ["prisma", / migrate reset | db push .*--(accept-data-loss|force-reset) /],
  ["drizzle-kit", / push .*--force /],
  ["supabase", / db reset | stop .*--no-backup /],
  ["artisan", / (migrate:(fresh|refresh|reset)|db:wipe) /],
  ["console", / doctrine:(database|schema):drop /],
  ["rails rake", / db:(drop|reset|purge|truncate_all|migrate:reset|schema:load)(:\w+)? /],
  ["manage.py django-admin", / (flush|reset_db) | migrate .* zero /],
  ["alembic", / downgrade base /],
  ["flyway", / clean /],
  ["liquibase", / drop-?all /i],
  ["sequelize sequelize-cli", / db:(drop|migrate:undo:all) /],
  ["typeorm", / schema:drop /],
  ["knex", / migrate:rollback .*--all /],
  ["mix", / ecto\.(drop|reset) /],
  ["dotnet", / ef database drop /],
  ["diesel sqlx", / (database|db) (drop|reset) /],
  ["wp", / db (drop|reset|clean) /],
  ["heroku", / pg:reset /],
  ["turso", / db destroy /],
  ["wrangler", / d1 delete /],
];

const PATTERNS = new Map(
  DESTRUCTIVE_ARGUMENTS.flatMap(([tools, args]) =>
    tools.split(" ").map((tool): [string, RegExp] => [tool, args]),
  ),
);

/** These take statements as an argument or on their input. */
const DATABASE_CLIENT = /^(psql|mysql|mariadb|sqlite3|sqlcmd|clickhouse-client|mongo(sh)?)$/;
const DESTRUCTIVE_STATEMENT =
  /\bdrop\s+(database|schema|table)\b|\btruncate\s+["`\w]|\.(dropDatabase|drop)\(/i;

/** A framework's test database is rebuilt all the time. */
const NAMES_TEST_DATABASE = /(^| )((RAILS|MIX|APP)_ENV=|--env[= ])test(ing)?( |$)/;

/** Whether it drops or empties a database. */
export function destroysDatabase({ command }: Action): boolean {
  if (!command || command.args.includes("--help")) return false;
  if (NAMES_TEST_DATABASE.test(command.args.join(" "))) return false;

  const words = [command.program, ...command.args];
  const candidates = LAUNCHER.test(command.program) ? words : [command.program];

  return candidates.some((word, index) => {
    const tool = basename(word);
    const isKnownTool = PATTERNS.has(tool) || DATABASE_CLIENT.test(tool);
    return isKnownTool && isDestructive(tool, words.slice(index + 1), command);
  });
}

function isDestructive(tool: string, args: string[], { input = "" }: SimpleCommand): boolean {
  const line = ` ${args.join(" ")} `;
  if (DATABASE_CLIENT.test(tool)) return DESTRUCTIVE_STATEMENT.test(line + input);

  return PATTERNS.get(tool)?.test(line) ?? false;
}
