// The words that we add to a card.

/** @typedef {typeof ENGLISH} Words */

const ENGLISH = {
  progress: "Progress",
  select: "Select",
  series: "Series",
  total: "Total",
  noData: "No data",
  decrease: "Decrease",
  increase: "Increase",
  preview: "Preview",
  required: "This field is required",
  blocked: "Fill in the required fields first",
  nothingToSend: "There is nothing to send yet",
  sent: "Sent",
  submit: "Submit",
  note: "Note",
  sending: "Sending…",
  /** @param {string} reason */
  notSent: (reason) => `Not sent: ${reason}. You can try again.`,
  correctFirst: "Correct the marked fields first",
  /** @type {(min: string, max: string) => string} */
  between: (min, max) => `Enter a value from ${min} to ${max}`,
  /** @param {string} min */
  atLeast: (min) => `Enter ${min} or more`,
  /** @param {string} max */
  atMost: (max) => `Enter ${max} or less`,
  /** @param {string} min */
  notBefore: (min) => `Pick ${min} or later`,
  /** @param {string} max */
  notAfter: (max) => `Pick ${max} or earlier`,
  choose: "Choose…",
  reset: "Reset",
  undoReset: "Undo reset",
  addRow: "Add a row",
  /** @param {number} number */
  removeRow: (number) => `Remove row ${number}`,
  /** @param {number} count */
  rowCount: (count) => `${count} rows`,
  cut: "This is too long to show in full. Only the first part is shown.",
  damagedNode: "This part of the card cannot be shown.",
  damaged: "This card is damaged and cannot be shown.",
  tooNew: "This card was made by a newer version. Update dsh-lsp to see it.",
};

/** @type {Words} */
const CHINESE = {
  progress: "进度",
  select: "选择",
  series: "系列",
  total: "合计",
  noData: "暂无数据",
  decrease: "减少",
  increase: "增加",
  preview: "预览",
  required: "此项必填",
  blocked: "请先完成必填项",
  nothingToSend: "还没有可提交的内容",
  sent: "已发送",
  submit: "提交",
  note: "备注",
  sending: "正在发送…",
  notSent: (reason) => `发送失败：${reason}。可以重试。`,
  correctFirst: "请先修改标出的字段",
  between: (min, max) => `请输入 ${min} 到 ${max} 之间的值`,
  atLeast: (min) => `不能小于 ${min}`,
  atMost: (max) => `不能大于 ${max}`,
  notBefore: (min) => `不能早于 ${min}`,
  notAfter: (max) => `不能晚于 ${max}`,
  choose: "请选择…",
  reset: "重置",
  undoReset: "撤销重置",
  addRow: "添加一行",
  removeRow: (number) => `删除第 ${number} 行`,
  rowCount: (count) => `共 ${count} 行`,
  cut: "内容过长，只显示了前面的部分。",
  damagedNode: "卡片的这一部分无法显示。",
  damaged: "这张卡片已损坏，无法显示。",
  tooNew: "这张卡片由更新的版本生成，请升级 dsh-lsp 后查看。",
};

export const WORDS = { en: ENGLISH, zh: CHINESE };
