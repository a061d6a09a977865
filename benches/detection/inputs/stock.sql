connect 'jdbc:derby:memory:shop;create=true';
values upper('tea');
