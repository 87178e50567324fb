"""One way from a file to a figure, for every command and tab.

    Records     Files, and nothing of what a field means.
                corpus reads them in batches, through folders, containers and streams, and
                json_records or csv_records. copying writes chosen rows out again.
    Examples    What a row holds, and no tokenizer.
                shapes turns a record's fields into examples, and texts gives their plain text.
    Sequences   What a model is fed, and no files.
                feeder makes sequences as feeding says, and counting measures a batch of them.
    Figures     tally is the loop over all batches, summary its figures, and report their wording.

Nothing holds more than a few batches at once, and a few numbers for each row.
"""
