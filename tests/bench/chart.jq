# The results of tests/bench/run, by name, as an SVG bar chart of CPU for each player.

def cpu: .cpu_us_per_player_s;
def group($title; $run; $peer):
  [{name: "bare sockets", colour: "#9aa3ad", value: (.[$run].floor // empty)},
   {name: "fray", colour: "#d9622b", value: (.[$run] // empty | cpu)},
   {name: "Colyseus", colour: "#4a76b8", value: (.[$peer] // empty | cpu), note: " with 400, and no combat"}]
  | select(length > 0) | {title: $title}, .[];

[group("field, 2,000 walking"; "field_walk"; "colyseus_field"),
 group("field, 2,000 fighting"; "field_fight"; ""),
 group("siege, 1,000 fighting"; "siege_fight"; "colyseus_siege")] as $lines
| ([$lines[].value // 1] | max // 1) as $longest
| "<svg xmlns='http://www.w3.org/2000/svg' width='760' height='\(56 + 24 * ($lines | length))'",
  "     font-family='sans-serif' font-size='13' fill='#222'>",
  "<rect width='100%' height='100%' fill='#fff'/>",
  "<text x='16' y='26' font-size='15'>Server CPU for each player, in microseconds a second (less is better)</text>",
  ($lines | to_entries[] | (58 + 24 * .key) as $y | .value
    | if .title then "<text x='16' y='\($y)' font-weight='bold'>\(.title)</text>"
      else (420 * .value / $longest | round) as $width
        | "<text x='110' y='\($y)' text-anchor='end'>\(.name)</text>",
          "<rect x='118' y='\($y - 13)' width='\($width)' height='17' fill='\(.colour)'/>",
          "<text x='\(124 + $width)' y='\($y)'>\(.value | round)\(.note // "")</text>"
      end),
  "</svg>"
