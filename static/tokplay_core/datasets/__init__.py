"""Counting a dataset, for `tokplay count` and the Dataset tab.

    containers a file's format, read by streams and json_records or csv_records, and its layout
    corpus     the records of all files, a bounded number at a time
    rows       a record's text or chat
    counting   a batch's counts, in this process or another
    summary    the figures of all batches
    report     those figures as people read them

Nothing holds more than a few batches at once.
"""
