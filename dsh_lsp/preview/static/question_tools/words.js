// The words that the question tools add. As in the host, they follow the reader's locale.

const ENGLISH = {
  sent: "Sent",
  recommended: "Recommended",
  noteOn: "Note on",
  addNote: "Add a note (optional)",
  ownAnswer: "Type your own answer",
  unanswered: "Pick an option or type an answer, or skip this question",
  previous: "Previous question",
  following: "Next question",
  skip: "Skip",
  skipped: "Skipped",
  next: "Next",
  submit: "Submit",
  enlarge: "Enlarge",
  play: "Play",
  pause: "Pause",
  close: "Close",
  unavailable: "Cannot load",
};

/** @type {typeof ENGLISH} */
const CHINESE = {
  sent: "已发送",
  recommended: "推荐",
  noteOn: "备注",
  addNote: "添加备注（可选）",
  ownAnswer: "输入你的答案",
  unanswered: "请选择一项、输入答案，或跳过本题",
  previous: "上一题",
  following: "下一题",
  skip: "跳过",
  skipped: "已跳过",
  next: "继续",
  submit: "提交",
  enlarge: "放大",
  play: "播放",
  pause: "暂停",
  close: "关闭",
  unavailable: "无法加载",
};

export const words = navigator.language.startsWith("zh") ? CHINESE : ENGLISH;
