"""The cards that every editor is given. Chinese text and an emoji come before each spot that a test looks at."""

GOOD = """\
{
  "title": "报价",
  "description": "共 {= seats } 位",
  "controls": [
    { "kind": "slider", "label": "座位 🪑", "id": "seats", "min": 2, "max": 50 },
    { "kind": "text", "text": "合计 💰 {= seats * 12 } 元" }
  ]
}
"""
MISSPELT = GOOD.replace("seats * 12", "seets * 12")
RENAMED = GOOD.replace("seats", "chairs")
MARKDOWN = f"# 说明 📝\n\n```json\n{MISSPELT}```\n"
OTHER_JSON = '{"title": "别的", "options": [{"kind": "other"}]}'
