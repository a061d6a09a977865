databaseChangeLog:
  - changeSet:
      id: items
      author: shop
      changes:
        - createTable:
            tableName: item
            columns:
              - column: { name: name, type: varchar(20) }
        - loadData:
            tableName: item
            file: items.csv
