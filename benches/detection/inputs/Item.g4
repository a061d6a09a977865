grammar Item;
item : NAME EOF ;
NAME : [a-z]+ ;
