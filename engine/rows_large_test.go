package engine

import (
	"fmt"
	"strings"
	"testing"
)

// first returns the first row of a query, as text.
func (s *shell) first(query string) string {
	s.t.Helper()
	return s.eval(fmt.Sprintf("sc.SQL(%q).As[string]().Collect()[0]", "SELECT string(struct(*)) FROM ("+query+")"))
}

func TestRanksOverAllRowsAreSpreadOverTasks(t *testing.T) {
	const rows = "(SELECT id, CASE WHEN id % 50 = 0 THEN NULL WHEN id % 3 = 0 THEN 7 ELSE id * 7919 % 10007 END AS k FROM range(0, 300000, 1, 5))"
	const digest = "SELECT count(*), sum(hash(id, n)), sum(hash(k, r)), max(n) FROM "
	ranks := func(order, more string) string {
		return digest + "(SELECT id, k, row_number() OVER w AS n, rank() OVER w AS r" + more + " FROM " + rows + " WINDOW w AS (ORDER BY " + order + "))"
	}
	for _, settings := range [][]string{
		{"spark.sql.adaptive.advisoryPartitionSizeInBytes=400k"},
		{"spark.sql.adaptive.advisoryPartitionSizeInBytes=400k", "spark.sql.adaptive.enabled=false", "spark.sql.shuffle.partitions=13"},
	} {
		s := newShell(t, settings...)
		for _, order := range []string{"k", "k DESC NULLS FIRST", "string(k), id"} {
			// A function that is not streamed keeps the window in one task.
			want := s.first(ranks(order, ", lag(id) OVER w AS l") + " WHERE l IS NULL OR l >= 0")
			if got := s.first(ranks(order, "")); got != want {
				t.Errorf("by %s with %v: got %s, want %s", order, settings, got, want)
			}
			if stages := s.lastJob().Stages; stages[len(stages)-2].Tasks < 3 {
				t.Errorf("by %s, the ranks took %d tasks", order, stages[len(stages)-2].Tasks)
			}
		}
	}
}

func TestLargeTablesAreProbedInBatches(t *testing.T) {
	s := newShell(t)
	const left = "(SELECT id, nullif(id * 31 % 150000, 62) AS k FROM range(100001)) l"
	for _, spread := range []string{"", " * 1000003"} { // keys that lie close together are not hashed
		right := "(SELECT nullif(id * 3 DIV 2 % 90000, 3)" + spread + " AS k, id AS v FROM range(70000)) r"
		for _, kind := range []string{"", "LEFT", "LEFT SEMI", "LEFT ANTI"} {
			digest := "count(*), sum(hash(id, v))"
			if strings.Contains(kind, " ") {
				digest = "count(*), sum(hash(id))"
			}
			query := digest + " FROM " + left + " " + kind + " JOIN " + right + " ON l.k" + spread + " = r.k"
			s.Set("spark.sql.autoBroadcastJoinThreshold", "-1")
			if want, got := s.first("SELECT "+query), s.first("SELECT /*+ BROADCAST(r) */ "+query); got != want {
				t.Errorf("%s: got %s, want %s", query, got, want)
			}
		}
	}
}

func TestKernelsAreBuiltOnlyForLongBytecode(t *testing.T) {
	skipIfShort(t)
	s := newShell(t)
	builds := func() int {
		s.runner.mu.Lock()
		defer s.runner.mu.Unlock()
		return len(s.runner.kernels.builds)
	}
	sum := func(n, limit int) {
		t.Helper()
		want := 0
		for id := range n {
			if id*7919%1000003 > limit {
				want += id % 1000
			}
		}
		if got := s.first(fmt.Sprintf("SELECT sum(id %% 1000) FROM range(%d) WHERE id * 7919 %% 1000003 > %d", n, limit)); got != fmt.Sprintf("{%d}", want) {
			t.Errorf("the sum of %d is %s, want %d", n, got, want)
		}
	}
	if sum(1_000_000, 11); builds() != 0 {
		t.Error("a kernel was built for a short query")
	}
	sum(200_000_000, 12)
	if sum(200_000_000, 13); builds() != 1 {
		t.Errorf("%d kernels were built for two long queries that differ in a limit", builds())
	}
}

func TestExplodeTakesNullsThatAreCastAsAnArray(t *testing.T) {
	s := newShell(t)
	for _, element := range []string{"string", "decimal(30, 2)", "boolean"} {
		query := "SELECT count(*), max(x) FROM (SELECT explode(CAST(array(v, v) AS array<" + element + ">)) AS x FROM (SELECT first(NULL) AS v FROM range(3) GROUP BY id))"
		if got := s.first(query); got != "{6, null}" {
			t.Errorf("%s: got %s", element, got)
		}
	}
}
