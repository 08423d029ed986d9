//! Tables, charts, maps and messages for warcouncil, in English and Chinese.
