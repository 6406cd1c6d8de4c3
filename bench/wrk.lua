-- Sends the bodies of a file in turn. Each run id slot gets an id of the same length, so no length changes.
local requests, count, sent, per_run, tag, gap = {}, 0, 0, 1, "", 0

function init(args)
  local file, slot = args[1], args[2]
  per_run, tag, gap = tonumber(args[3]), args[4], tonumber(args[5])
  for body in io.lines(file) do
    local text, parts, from = wrk.format("POST", nil, nil, body), {}, 1
    while true do
      local first, last = text:find(slot, from, true)
      parts[#parts + 1] = text:sub(from, (first or 0) - 1)
      if not first then break end
      from = last + 1
    end
    count = count + 1
    requests[count] = parts
  end
end

function request()
  sent = sent + 1
  return table.concat(requests[sent % count + 1], string.format("%s%08x", tag, math.floor(sent / per_run)))
end

-- Requests are due at random times on one schedule, so that a slow answer does not lower the rate.
if os.getenv("PACED") then
  local ffi = require("ffi")
  ffi.cdef("int gettimeofday(long *time, void *zone);")
  local time, due = ffi.new("long[2]"), nil
  function delay()
    ffi.C.gettimeofday(time, nil)
    local now = tonumber(time[0]) * 1000 + tonumber(time[1]) / 1000
    due = (due or now) - math.log(1 - math.random()) * gap
    return math.max(0, due - now + 0.5)
  end
end

-- Streams and hooks report a failure under status 200.
local expected, refused, threads = os.getenv("EXPECTED") or "", os.getenv("REFUSED"), {}
wrong = 0

function setup(thread) threads[#threads + 1] = thread end

function response(status, _, body)
  if status < 400 and (not body:find(expected, 1, true) or refused and body:find(refused, 1, true)) then
    wrong = wrong + 1
  end
end

function done(summary, latency)
  local errors = summary.errors
  io.write(string.format('{"rate":%f,"p50":%f,"p99":%f,"requests":%d,"failed":%d}\n',
    summary.requests / summary.duration * 1e6, latency:percentile(50) / 1000, latency:percentile(99) / 1000,
    summary.requests, errors.connect + errors.read + errors.write + errors.status + threads[1]:get("wrong")))
end
