mode: ｅｎｆｏｒｃｅ
match: {folders: ["42"]}

