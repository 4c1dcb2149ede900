package main

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"time"
)

// The held-out files show whether gains on the others carry over, so nobody profiles them. One is
// another retailer's export, and one a web server's log.
var (
	holdoutUTF8 = dataset{name: "holdout-utf8.txt", write: writeHoldout}
	holdoutGBK  = holdoutUTF8.inGBK("holdout-gbk.txt")
	visits      = dataset{name: "visits.tsv", write: writeVisits}
)

// writeHoldout writes 9 fields between carets: time, ticket, item, amount, state, clerk, store,
// quantity and note. The store is a Chinese name, and one ticket in 40 is void. At scale 1 there
// are 20,000 stores and 31 days. In GBK the second byte of 過 and of 頭 is a caret.
func writeHoldout(w *bufio.Writer, s scale, _ *rand.Rand) error {
	var (
		rng       = rand.New(rand.NewPCG(20240229, 7))
		districts = []string{"上海浦东", "北京朝阳", "广州天河", "汕頭金平", "呼和浩特新城", "西安雁塔", "重庆渝中"}
		items     = []string{"鲜牛奶", "過桥米线", "全麦面包", "龙井茶叶礼盒", "獅子頭", "老陈醋", "速冻猪肉白菜水饺", "可乐330ml"}
		clerks    = []string{"王芳", "李秀英", "欧阳明", "张伟", "刘洋"}
		notes     = []string{"", "", "会员价", "满一百减二十", "顾客自带购物袋"}
	)
	for range s.of(10_000_000) {
		store, quantity, state := rng.IntN(s.of(20_000)), 1+rng.IntN(12), "正常"
		if rng.IntN(40) == 0 {
			state = "作废"
		}
		cents := quantity * (99 + rng.IntN(9000))
		sold := time.Date(2024, time.March, 1, 0, 0, rng.IntN(31*24*60*60), 0, time.UTC)
		fmt.Fprintf(w, "%s^%d^%s^%d.%02d^%s^%s^%s第%d分店^%d^%s\r\n", sold.Format("2006/01/02 15:04"), rng.IntN(1_000_000), items[rng.IntN(len(items))],
			cents/100, cents%100, state, clerks[rng.IntN(len(clerks))], districts[store%len(districts)], 1+store/len(districts), quantity, notes[rng.IntN(len(notes))])
	}
	return nil
}

// writeVisits writes 7 fields between tabs, in UTF-8: address, time, method, URL, status, size and
// browser. A few of its 200,000 pages take most of the visits, and a third of the URLs have a query.
func writeVisits(w *bufio.Writer, s scale, _ *rand.Rand) error {
	var (
		rng      = rand.New(rand.NewPCG(20250105, 3))
		pages    = rand.NewZipf(rng, 1.1, 20, uint64(s.of(200_000)))
		sections = []string{"item", "search/results", "help", "store/offers/weekly", "u"}
		methods  = []string{"GET", "GET", "GET", "GET", "GET", "GET", "POST", "HEAD"}
		statuses = []int{200, 200, 200, 200, 200, 200, 304, 302, 404, 500}
		browsers = []string{"Mozilla/5.0 (Windows NT 10.0; Win64; x64)", "Mozilla/5.0 (iPhone)", "微信内置浏览器/8.0", "curl/8.5.0", "-"}
	)
	for i := range s.of(10_000_000) {
		page, query := int(pages.Uint64()), ""
		if rng.IntN(3) == 0 {
			query = fmt.Sprintf("?from=%d", rng.IntN(5000))
		}
		fmt.Fprintf(w, "10.%d.%d.%d\t%s\t%s\t/%s/%d%s\t%d\t%d\t%s\n", rng.IntN(16), rng.IntN(256), rng.IntN(256),
			time.Date(2025, time.January, 5, 0, 0, i/100, 0, time.UTC).Format(time.RFC3339), methods[rng.IntN(len(methods))],
			sections[page%len(sections)], page, query, statuses[rng.IntN(len(statuses))], rng.IntN(1<<rng.IntN(21)), browsers[rng.IntN(len(browsers))])
	}
	return nil
}
