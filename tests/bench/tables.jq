# The results of tests/bench/run, by name, as Markdown. A row is left out if a run that it needs is missing.

def whole: round | tostring | gsub("(?<=\\d)(?=(\\d{3})+$)"; ",");
def places($count): pow(10; $count) as $unit | (. * $unit | round) + 10 * $unit | tostring
  | ((.[:-$count] | tonumber) - 10 | tostring) + "." + .[-$count:];
def row: "| " + join(" | ") + " |";
def table($head; rows): [rows] | select(length > 0) | ($head, ($head | map("---")), .[] | row), "";
def run($name): .[$name] // empty;

def cpu: .cpu_us_per_player_s;
def over($other; figure): figure / ($other | figure);
def verdict($met): if $met then "met" else "**missed**" end;

# Each takes a figure, or the `middle` one of several with the `least` and the `most`.
def figure: if type == "object" then .middle else . end;
def told(shown): if type == "object" then "\(.middle | shown) (\(.least | shown) to \(.most | shown))" else shown end;
def at_most($limit; $name; shown): [$name, told(shown), "at most \($limit | shown)", verdict(figure <= $limit)];
def at_least($limit; $name; shown): [$name, told(shown), "at least \($limit | shown)", verdict(figure >= $limit)];
def ratios($name): run($name) | {middle: (.over_floor // .time_ratio), least, most};

def targets:
  (run("colyseus_field") as $peer | run("field_walk") | over($peer; cpu)
    | at_most(0.2; "`field`, 2,000 walking: CPU over Colyseus's"; places(2))),
  (ratios("field_walk") | at_most(1.4; "`field`, 2,000 walking: CPU over the floor's"; places(2))),
  (ratios("field_fight") | at_most(1.75; "`field`, 2,000 fighting: CPU over the floor's"; places(2))),
  (ratios("siege_fight") | at_most(3; "`siege`, 1,000 fighting: CPU over the floor's"; places(2))),
  (run("siege_fight") | .tick_ms_p99_within // infinite
    | at_most(50; "`siege`, 1,000 fighting: 99% of ticks within"; "\(.) ms")),
  (run("most_floor") as $floor | run("most_fray") | over($floor; .players)
    | at_least(2 / 3; "most walkers on one core, over the floor's"; places(2))),
  ([run("field_walk", "field_fight", "siege_fight").bytes_per_move] | max // empty
    | at_most(5; "bytes in a movement record, in the worst scene"; places(1))),
  (run("colyseus_siege") as $peer | run("siege_walk").bytes_per_bot_s / $peer.bytes_per_player_s
    | at_most(0.5; "`siege`, walking: bytes over Colyseus's"; places(2))),
  (run("siege_fight").bytes_per_bot_s | at_most(12000; "`siege`, fighting: bytes a player-second"; whole)),
  (ratios("headless_steppe") | at_most(13; "headless, 20,000 in `steppe` over 2,000 in `field`: time"; places(1))),
  (run("headless_steppe") | .second.heap_bytes / .first.heap_bytes | at_most(11; "the same: memory"; places(1))),
  (ratios("headless_siege") | at_most(15; "headless `siege`, 3,000 over 300: time"; places(1))),
  ([run("field_fight", "siege_fight").memory_per_player] | max // empty
    | at_most(40000; "memory for a player, in the worst scene"; "\(. / 1000 | whole) kB")),
  (ratios("guards") | at_most(1.05; "a tick with 50,000 idle NPCs, over one without"; places(2))),
  (run("chase").tick_ms_max | at_most(50; "500 NPCs begin a chase on brc202d: slowest tick"; "\(whole) ms")),
  (ratios("threads") | at_least(1.7; "headless, two scenes: speed of two threads over one"; places(2)));

def shard($name; $title):
  run($name)
  | (.floor | if . then whole else "" end) as $floor
  | [$title, (.connected | whole), (cpu | whole), $floor, "\(.kernel_share * 100 | whole)%", (.bytes_per_bot_s | whole),
     (.frames_per_bot_s | places(1)), "\(.tick_ms_mean | places(1)) ms", "\(.load_cpu_s_per_s * 100 | whole)%"];

def peer($name; $title):
  run($name)
  | [$title, (.players | whole), (cpu | whole), "", "", (.bytes_per_player_s | whole), (.patches_per_s | places(1)), "",
     "\(.load_cpu_s_per_s * 100 | whole)%"];

def most($name; $title):
  run($name)
  | [$title, (.players | whole) + if .at_limit then " or more" else "" end,
     (.server_cpu_s_per_s, .load_cpu_s_per_s | "\(. * 100 | whole)%")];

def reconnect($name; $title):
  run($name) | [$title, (.connected | whole), "\(.seconds | places(1)) s", "\(.tick_ms_all_within // "over 1,000") ms"];

table(["measure", "result", "target", ""]; targets),

table(["run", "players", "CPU, µs a player-second", "the floor's", "in the kernel", "bytes a player-second",
       "frames a second", "mean tick", "the load's core"];
  shard("field_walk"; "`field`, walking"), shard("field_fight"; "`field`, fighting"),
  shard("siege_walk"; "`siege`, walking"), shard("siege_fight"; "`siege`, fighting"),
  peer("colyseus_field"; "Colyseus, `field`"), peer("colyseus_siege"; "Colyseus, `siege`"),
  shard("convoy"; "`siege`, fighting, with 50 crewed vehicles"),
  shard("untiered_field"; "`field`, walking, no tiers"), shard("untiered_siege"; "`siege`, walking, no tiers"),
  shard("over_tcp"; "`field`, fighting, TCP"), shard("over_websocket"; "the same, WebSocket"),
  shard("over_tls"; "the same, TCP with TLS"), shard("over_wss"; "the same, WebSocket with TLS")),

table(["server", "most walkers, 95% on time", "its core", "the load's core"];
  most("most_floor"; "the floor"), most("most_fray"; "fray"), most("most_colyseus"; "Colyseus")),

table(["everyone reconnects at once", "players", "all back in", "every tick within"];
  reconnect("reconnect_tcp"; "TCP"), reconnect("reconnect_wss"; "WebSocket with TLS"))
