# @package _global_
# Your own export: data.path=tags.csv data.target=NAME, and data.lab.path=lab.csv if results have their own file
data:
  _target_: softsensor_cli.data.export.read_export
  path: null          # CSV or other delimited text, Excel or Parquet; may be a pattern like "2026-*.csv"
  target: null        # the column, or in a long table the tag, to estimate
  target_kind: number # number or grade
  lab:
    path: null        # the results, if they are not in data.path
    sampled: null     # column of sampling times; null: found
    reported: null    # column of report times; null: found, if there is one
    sheet: null
    where: null       # {column: value} keeps only those lines, such as one sample point
  window: null        # null: from how far the tags lead the target
  time: null          # column of times, or [date column, clock column]; null: found
  inputs: null        # the tags to use; null: every numeric column that does not give the target away
  exclude: []
  missing: []         # values that stand for no value, such as [-200]
  valid_range: null   # {tag: [low, high]}; values outside are missing; either end may be null
  drop_periods: []    # [[start, end], ...], such as shutdowns
  resample: null      # average faster data over this period, such as 5min
  max_gap: null       # windows restart after a longer step in time; null: about six usual steps
  repeats: null       # keep or drop results that equal the one before; null: drop if an analyser holds them
  duplicates: null    # first or last: which value stands where one time has two
  timezone: null      # of times that name none, such as Europe/Berlin
  dayfirst: null      # true or false, where dates fit both orders
  decimal: null       # "." or ",", where numbers fit both
  encoding: null      # such as cp1252 or gbk; null: detected
  sheet: null         # of a workbook; null: the one with the most of the wanted names
labels:
  screen: true
