import * as routes from "../../contract/routes/schedules.ts";
import * as runs from "../../service/schedules/runs.ts";
import * as schedules from "../../service/schedules/schedules.ts";
import { handle } from "../handler.ts";

export const createSchedule = handle(routes.createSchedule, (call) => {
  const { api, body, by, credential, receipt } = call;
  const maker = { by, token_id: credential?.id, token_file: credential?.file };
  return schedules.createSchedule(api, body, maker, receipt);
});

export const listSchedules = handle(routes.listSchedules, (call) =>
  schedules.listSchedules(call, call.query),
);

export const getSchedule = handle(routes.getSchedule, (call) =>
  schedules.getSchedule(call, call.params.id),
);

export const updateSchedule = handle(routes.updateSchedule, (call) =>
  schedules.updateSchedule(call, call.params.id, call.body),
);

export const deleteSchedule = handle(routes.deleteSchedule, async (call) => {
  await schedules.deleteSchedule(call, call.params.id);
  return undefined;
});

export const runSchedule = handle(routes.runSchedule, (call) =>
  runs.runNow(call, call.params.id, call.query.wait),
);

export const listScheduleRuns = handle(routes.listScheduleRuns, (call) =>
  runs.listRuns(call, call.params.id, call.query),
);

export const getScheduleRun = handle(routes.getScheduleRun, (call) =>
  runs.getRun(call, call.params.id, call.params.number, call.query.wait),
);
