// What the browser half says outside a card, in DSH's two languages.

const en = {
  card: "Card",
  writing: "Writing a card",
  notDrawn: "Card not drawn",
  parts: (/** @type {number} */ count) => (count === 1 ? "1 part" : count ? `${count} parts` : ""),
  submit: { label: "Submit", noteLabel: "Note" },
  settings: {
    notSaved: "DSH did not save that setting.",
    notAHost: (/** @type {string} */ text) => `Not saved: “${text}” is not a host name such as images.example.com.`,
    fields: {
      outputPolicy: { label: "When to use cards", hint: "By default, whenever an answer has structure or figures." },
      language: {
        label: "Language of submit buttons",
        hint: "For those that a card does not name. By default, DSH's.",
      },
      prompt: {
        label: "Teach the model to write cards",
        hint: "On by default. Turn it off only if a skill does that.",
      },
      allowHttpImages: { label: "Allow images over http", hint: "By default, only https." },
      imageHosts: { label: "Image hosts", hint: "Separated by commas. If empty, any public host." },
    },
    /** @type {Record<string, string>} */
    values: {
      default: "Default",
      true: "On",
      false: "Off",
      zh: "中文",
      en: "English",
      "cards-first": "Whenever they fit",
      balanced: "Only where text is not enough",
    },
  },
};

/** @type {typeof en} */
const zh = {
  card: "卡片",
  writing: "正在生成卡片",
  notDrawn: "卡片未生成",
  parts: (count) => (count ? `${count} 个组件` : ""),
  submit: { label: "提交", noteLabel: "备注" },
  settings: {
    notSaved: "DSH 未能保存这项设置。",
    notAHost: (text) => `未保存：“${text}”不是 images.example.com 这样的域名。`,
    fields: {
      outputPolicy: { label: "何时使用卡片", hint: "默认只要回答包含结构或数字就使用。" },
      language: { label: "提交按钮的语言", hint: "用于卡片未命名的按钮，默认跟随 DSH。" },
      prompt: { label: "向模型提供卡片写法", hint: "默认开启。仅在已有技能提供写法时关闭。" },
      allowHttpImages: { label: "允许 http 图片", hint: "默认只允许 https。" },
      imageHosts: { label: "图片域名", hint: "用逗号分隔。留空则允许任何公网域名。" },
    },
    values: {
      default: "默认",
      true: "开",
      false: "关",
      zh: "中文",
      en: "English",
      "cards-first": "能用就用",
      balanced: "文字不够时才用",
    },
  },
};

export const WORDS = { en, zh };
