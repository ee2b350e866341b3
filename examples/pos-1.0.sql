-- DemoPOS 1.0, a small point-of-sale schema.

CREATE TABLE staff (
  staff_id integer PRIMARY KEY,
  name varchar(60) NOT NULL,
  password varchar(100),
  hired_on date
);

CREATE TABLE menu_items (
  item_id integer PRIMARY KEY,
  sku varchar(20) NOT NULL UNIQUE,
  name varchar(80) NOT NULL,
  price numeric(9, 2) NOT NULL,
  active boolean NOT NULL DEFAULT true
);

CREATE TABLE checks (
  check_id bigint PRIMARY KEY,
  staff_id integer NOT NULL REFERENCES staff,
  guests smallint,
  total numeric(12, 2) NOT NULL,
  note varchar(200),
  opened_at timestamp NOT NULL,
  closed_at timestamp
);
CREATE INDEX checks_by_close ON checks (closed_at);
COMMENT ON COLUMN checks.total IS 'With tax, without tip';

CREATE TABLE check_lines (
  check_id bigint REFERENCES checks,
  line smallint,
  item_id integer NOT NULL REFERENCES menu_items,
  quantity numeric(7, 3) NOT NULL,
  PRIMARY KEY (check_id, line)
);

CREATE TABLE payments (
  payment_id uuid PRIMARY KEY,
  check_id bigint NOT NULL REFERENCES checks,
  method varchar(12) NOT NULL,
  amount numeric(12, 2) NOT NULL
);
