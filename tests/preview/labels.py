"""Labels that are hard to fit, and judging a chart's text as a browser has drawn it."""

DATES = [f"3月{day}日" for day in range(1, 32)]
BRANCHES = [f"华东大区{city}分公司" for city in ("上海", "南京", "杭州", "苏州", "合肥", "宁波", "无锡", "常州")]

# A script that gives what is wrong with the text of the charts on a page.
LABEL_FAULTS = """() => {
    const faults = [];
    for (const picture of document.querySelector(".card-host").shadowRoot.querySelectorAll("chart-plot svg")) {
        const frame = picture.closest(".card").getBoundingClientRect();
        const texts = [...picture.querySelectorAll("text")].map((text) => ({
            words: text.textContent,
            size: parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a,
            box: text.getBoundingClientRect(),
        }));
        // A text's box is a little larger than its letters.
        const share = (a, b, from, to) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]) > 4;
        for (const [index, { words, size, box }] of texts.entries()) {
            if (size < 10) faults.push(`${words} is ${size} px`);
            if (box.left < frame.left || box.right > frame.right) faults.push(`${words} leaves the card`);
            if (box.bottom > picture.getBoundingClientRect().bottom + 4) faults.push(`${words} leaves the chart`);
            for (const other of texts.slice(0, index)) {
                const overlaps = share(box, other.box, "left", "right") && share(box, other.box, "top", "bottom");
                if (overlaps) faults.push(`${words} overlaps ${other.words}`);
            }
        }
    }
    return faults;
}"""
