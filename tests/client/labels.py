"""Labels that are hard to fit, and judging a chart's text as a browser has drawn it."""

DATES = [f"3月{day}日" for day in range(1, 32)]
BRANCHES = [f"华东大区{city}分公司" for city in ("上海", "南京", "杭州", "苏州", "合肥", "宁波", "无锡", "常州")]

# A script that gives what is wrong with the text of the charts on a page.
LABEL_FAULTS = """() => {
    const faults = [];
    const shadow = [...document.querySelectorAll("*")].find((element) => element.shadowRoot).shadowRoot;
    for (const picture of shadow.querySelectorAll(".plot svg")) {
        const frame = picture.getBoundingClientRect();
        if (/NaN|Infinity|undefined/.test(picture.outerHTML)) faults.push("a picture holds a broken number");
        const texts = [...picture.querySelectorAll("text")].filter((text) => text.textContent).map((text) => ({
            words: text.textContent,
            size: parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a,
            box: text.getBoundingClientRect(),
        }));
        // A text's box is a little larger than its letters.
        const share = (a, b, from, to) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]) > 4;
        for (const [index, { words, size, box }] of texts.entries()) {
            if (size < 10) faults.push(`${words} is ${size} px`);
            if (box.left < frame.left - 1 || box.right > frame.right + 1) faults.push(`${words} is cut at the side`);
            if (box.top < frame.top - 4 || box.bottom > frame.bottom + 4) faults.push(`${words} leaves the chart`);
            for (const other of texts.slice(0, index)) {
                const overlaps = share(box, other.box, "left", "right") && share(box, other.box, "top", "bottom");
                if (overlaps) faults.push(`${words} overlaps ${other.words}`);
            }
        }
    }
    return faults;
}"""


def tips(page):
    """The tooltips of the marks on a page."""
    page.locator(".plot svg").first.wait_for()
    return page.locator(".plot [role=img]").evaluate_all("(marks) => marks.map((mark) => mark.dataset.tip)")
